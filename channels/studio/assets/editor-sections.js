import { attempt } from "./actions.js";
import { find, stamp } from "./dom.js";
import { actionsOn, addSection, moveBeside, nameOf } from "./editor-parts.js";
import { morph } from "./morph.js";

const VERBS = { up: "Move up", down: "Move down", remove: "Remove" };

/** @param {EventTarget | null} within */
const rowOf = (within) => (within instanceof Element ? /** @type {HTMLElement | null} */ (within.closest("li[data-target]")) : null);

/** The sections' page of the editor's panel. What dragging does, buttons do too. */
export class SectionsPage {
  #page = find("#editor-sections");
  #list = find(".parts", { within: this.#page });
  #adding = find("details", { within: this.#page, as: HTMLDetailsElement });
  /** The section whose items are listed. A new section follows it. */
  #open = "";
  /** @type {unknown} */
  #drawn;
  #model;
  #mirror;

  /**
   * @param {import("./editor-model.js").Model} model
   * @param {import("./editor-mirror.js").Mirror} mirror
   */
  constructor(model, mirror) {
    this.#model = model;
    this.#mirror = mirror;
    this.#list.addEventListener("click", ({ target }) => {
      const [row, button] = [rowOf(target), target instanceof Element && target.closest("button")];
      if (row && button) void attempt(this.#list, () => this.#press(row.dataset.target ?? "", button.dataset.part ?? ""));
    });
    this.#enableDragging();
  }

  /**
   * @param {string} target
   * @param {string} name
   */
  async #press(target, name) {
    if (name === "name") {
      if (!this.#model.part(target)?.item) this.unfold(this.#open === target ? "" : target);
      return this.#mirror.reveal({ part: target });
    }
    const part = await actionsOn(this.#model, target)[name]?.();
    if (part) this.#mirror.reveal({ part, field: name === "add" ? "title" : "" }, name === "add" ? "type" : undefined);
  }

  /** @param {string} section */
  unfold(section) {
    [this.#open, this.#drawn] = [section, undefined];
    this.render();
  }

  #enableDragging() {
    /** @type {HTMLElement | null} */
    let dragged = null;
    /** @type {HTMLElement | undefined} */
    let over;
    const unmark = () => over?.removeAttribute("data-drop");
    this.#list.addEventListener("dragstart", ({ target, dataTransfer }) => {
      dragged = rowOf(target);
      dataTransfer?.setData("application/x-eveable-part", "part");
    });
    this.#list.addEventListener("dragover", (event) => {
      unmark();
      over = /** @type {HTMLElement[]} */ ([...(dragged?.parentElement?.children ?? [])]).find((row) => row !== dragged && row.contains(/** @type {Node} */ (event.target)));
      if (!over) return;
      event.preventDefault();
      const { top, height } = over.getBoundingClientRect();
      over.dataset.drop = event.clientY > top + height / 2 ? "after" : "before";
    });
    this.#list.addEventListener("drop", (event) => {
      event.preventDefault();
      const part = dragged?.dataset.target;
      if (part && over) void moveBeside(this.#model, part, over.dataset.target ?? "", over.dataset.drop === "after").then(() => this.#mirror.reveal({ part }));
    });
    this.#list.addEventListener("dragend", () => {
      unmark();
      dragged = null;
    });
  }

  /**
   * @param {{ target: string, placeholder: boolean }} part
   * @param {string} title
   * @param {string} note
   */
  #row({ target, placeholder }, title, note) {
    const row = stamp(this.#page);
    const actions = actionsOn(this.#model, target);
    row.id = `part${target}`;
    row.dataset.target = target;
    find("strong", { within: row }).textContent = title;
    find("small", { within: row }).textContent = note;
    find(".badge", { within: row }).hidden = !placeholder;
    for (const [name, verb] of Object.entries(VERBS)) {
      Object.assign(find(`[data-part=${name}]`, { within: row }), { ariaLabel: `${verb}: ${nameOf(this.#model, target)}`, title: verb, ariaDisabled: String(!actions[name]) });
    }
    return row;
  }

  /** @param {import("./editor-draft.js").Section} section */
  #sectionRow(section) {
    const row = this.#row(section, section.heading, section.label);
    const [isOpen, inner] = [section.target === this.#open, find(".inner", { within: row })];
    find("[data-part=name]", { within: row }).ariaExpanded = String(isOpen);
    inner.hidden = !isOpen || !section.takesItems;
    if (isOpen) find("ol", { within: inner }).append(...section.items.map((item) => this.#row(item, item.title, [item.group, item.value].filter(Boolean).join(" · "))));
    return row;
  }

  /** @param {{ kind: string, label: string, description: string }} kind */
  #kindButton(kind) {
    const button = stamp(this.#adding);
    find("strong", { within: button }).textContent = kind.label;
    find("small", { within: button }).textContent = kind.description;
    button.addEventListener("click", () => attempt(this.#page, async () => {
      await this.#model.fetchSamples();
      const part = await addSection(this.#model, kind, this.#open);
      this.#adding.open = false;
      this.unfold(part);
      this.#list.querySelector("[aria-expanded=true]")?.closest("li")?.scrollIntoView({ block: "nearest" });
      this.#mirror.reveal({ part, field: "heading" }, "type");
    }));
    return button;
  }

  render() {
    const { outline, editable } = this.#model;
    if (this.#drawn === outline) return;
    this.#drawn = outline;
    const kinds = find(".kinds", { within: this.#adding });
    if (!kinds.hasChildNodes()) kinds.append(...(editable?.kinds ?? []).map((kind) => this.#kindButton(kind)));
    const [focused, focusedRow] = [document.activeElement, rowOf(document.activeElement)];
    const nearby = [focusedRow, focusedRow?.nextElementSibling, focusedRow?.previousElementSibling, rowOf(focusedRow?.parentElement ?? null)];
    const fresh = /** @type {Element} */ (this.#list.cloneNode());
    fresh.append(...outline.sections.map((section) => this.#sectionRow(section)));
    morph(this.#list, fresh);
    // The keyboard stays on its button, or on a neighbour's name if its row has gone.
    const buttons = nearby.map((row, i) => this.#button(row?.getAttribute("data-target"), i === 0 ? focused?.getAttribute("data-part") : "name"));
    buttons.find(Boolean)?.focus();
  }

  /**
   * @param {string | null | undefined} target
   * @param {string | null | undefined} name
   * @returns {HTMLElement | null}
   */
  #button(target, name) {
    return target ? this.#list.querySelector(`[data-target="${CSS.escape(target)}"] > * > [data-part="${name}"]`) : null;
  }

  /** @param {string} section */
  offerItem(section) {
    this.unfold(section);
    this.#button(section, "add")?.focus();
  }
}
