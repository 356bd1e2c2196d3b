import { attempt } from "./actions.js";
import { find, stamp } from "./dom.js";
import { quoted } from "./editor-model.js";
import { actionsOn } from "./editor-parts.js";

/** @param {import("./editor-draft.js").Outline} outline */
function openParts({ sections }) {
  return sections.flatMap((section) => [
    ...(section.placeholder ? [{ part: section.target, field: section.text ? "text" : "heading", title: section.heading, note: section.label }] : []),
    ...section.items.filter((item) => item.placeholder).map((item) => ({ part: item.target, field: item.value ? "value" : "title", title: item.title, note: section.heading })),
  ]);
}

/** @param {import("./editor-draft.js").Outline} outline */
export const countPlaceholders = (outline) => openParts(outline).length + outline.details.filter(({ placeholder }) => placeholder).length;

/** The page of the editor's panel with a site's name and contact details, and whatever is still a placeholder. */
export class DetailsPage {
  #page = find("#editor-details");
  #fields = find("[data-part=fields]", { within: this.#page });
  #open = find("[data-part=open]", { within: this.#page });
  /** @type {Map<string, HTMLElement>} */
  #drawn = new Map();
  /** @type {unknown} */
  #editable;
  #listed = "";
  #model;
  #mirror;

  /**
   * @param {import("./editor-model.js").Model} model
   * @param {import("./editor-mirror.js").Mirror} mirror
   */
  constructor(model, mirror) {
    this.#model = model;
    this.#mirror = mirror;
  }

  /** @param {string} target */
  focus(target) {
    this.#drawn.get(target)?.querySelector("textarea")?.focus();
  }

  /** @param {import("./editor-draft.js").Detail} detail as it was built */
  #field({ target, label, text: was }) {
    const row = stamp(this.#fields);
    const box = find("textarea", { within: row, as: HTMLTextAreaElement });
    let gesture = {};
    find("[data-part=label]", { within: row }).textContent = label;
    box.addEventListener("focus", () => {
      if (!find(".badge", { within: row }).hidden) box.select();
      this.#mirror.reveal({ part: target, text: was });
    });
    box.addEventListener("input", () => this.#model.type({ target, label, was }, box.value.trim(), gesture));
    box.addEventListener("change", () => {
      gesture = {};
      void this.#model.settle();
    });
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      box.dispatchEvent(new Event("change"));
    });
    this.#drawn.set(target, row);
    return row;
  }

  /** @param {ReturnType<typeof openParts>[number]} open */
  #openRow({ part, field, title, note }) {
    const row = stamp(this.#open);
    const keep = find("[data-part=confirm]", { within: row });
    find("strong", { within: row }).textContent = title;
    find("small", { within: row }).textContent = note;
    find("[data-part=name]", { within: row }).addEventListener("click", () => this.#mirror.reveal({ part, field }, "type"));
    keep.ariaLabel = `Keep as it is: ${quoted(title)}`;
    keep.addEventListener("click", () => attempt(keep, async () => {
      const list = row.parentElement;
      const at = [...(list?.children ?? [])].indexOf(row);
      await actionsOn(this.#model, part).confirm?.();
      ((list?.children[at] ?? list?.lastElementChild)?.querySelector("button") ?? find("#editor-panel h2")).focus();
    }));
    return row;
  }

  render() {
    const { editable, outline } = this.#model;
    if (this.#editable !== editable) {
      this.#drawn.clear();
      const details = editable?.details.toSorted((a, b) => Number(b.placeholder) - Number(a.placeholder)) ?? [];
      find("div", { within: this.#fields }).replaceChildren(...details.map((detail) => this.#field(detail)));
    }
    for (const { target, text } of editable?.details ?? []) {
      const row = /** @type {HTMLElement} */ (this.#drawn.get(target));
      const box = find("textarea", { within: row, as: HTMLTextAreaElement });
      const tried = outline.details.find((detail) => detail.target === target);
      // A new name reaches the title and the description too.
      if (box !== document.activeElement) box.value = this.#model.textOf(target) ?? tried?.text ?? text;
      find(".badge", { within: row }).hidden = !tried?.placeholder;
    }
    const open = openParts(outline);
    if (this.#listed !== JSON.stringify(open)) find("ol", { within: this.#open }).replaceChildren(...open.map((part) => this.#openRow(part)));
    this.#open.hidden = open.length === 0;
    [this.#editable, this.#listed] = [editable, JSON.stringify(open)];
  }
}
