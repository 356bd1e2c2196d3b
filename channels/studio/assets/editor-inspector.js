import { attempt } from "./actions.js";
import { reasonOf } from "./api.js";
import { find, toast } from "./dom.js";
import { quoted } from "./editor-model.js";
import { actionsOn } from "./editor-parts.js";
import { describePicture, pictureChange, removeLogo, replacePicture } from "./editor-picture.js";
import { line } from "./preview.js";

const GAP_PX = 12;
const MAX_TEXT = 50_000;
const LABELS = new Map(Object.entries({ heading: "Heading", eyebrow: "Line above", title: "Title", value: "Price or figure", detail: "Detail", text: "Text", image: "Picture" }));
const PRICED = ["menu", "products", "pricing"];
const NOT_BUILT = "This comes with what you added. Save, and then it can be changed too.";

/**
 * @typedef {import("./editor-draft.js").Place} Place
 * @typedef {object} Chosen What the user chose in the frame.
 * @property {Place} place
 * @property {import("./editor-model.js").Subject} subject
 * @property {string} first what it said when it was chosen
 * @property {string} served its words or its picture's address in the build
 * @property {string} part the target of its item or section
 * @property {Record<string, unknown>} said by the frame, and so not to be trusted
 */

/** The card beside what was chosen on the page, with all that can be done to it. */
export class Inspector {
  #card = find("#inspector");
  #chooser = find("[type=file]", { within: this.#card, as: HTMLInputElement });
  /** @type {Chosen | undefined} */
  #chosen;
  #box = new DOMRect();
  #latest = {};
  #model;
  #mirror;
  #preview;
  #endEditing;

  /**
   * @param {import("./editor-model.js").Model} model
   * @param {import("./editor-mirror.js").Mirror} mirror
   * @param {import("./preview.js").Preview} preview
   * @param {() => unknown} endEditing
   */
  constructor(model, mirror, preview, endEditing) {
    this.#endEditing = endEditing;
    this.#model = model;
    this.#mirror = mirror;
    this.#preview = preview;
    this.#card.addEventListener("click", ({ target }) => {
      const button = target instanceof Element && target.closest("button[data-part]");
      const action = button instanceof HTMLElement && this.#actions()[button.dataset.part ?? ""];
      if (action) void attempt(this.#card, async () => action());
    });
    this.#card.addEventListener("input", ({ target }) => target instanceof HTMLInputElement && this.#typeIn(target));
    this.#card.addEventListener("change", ({ target }) => (target === this.#chooser ? attempt(this.#chooser, () => this.#replace()) : model.settle()));
    this.#card.addEventListener("keydown", ({ key, target, isComposing }) => {
      if (isComposing || !(key === "Escape" || (key === "Enter" && target instanceof HTMLInputElement))) return;
      preview.focus();
      this.release();
    });
    new ResizeObserver(() => this.#position()).observe(this.#card);
  }

  get isOpen() {
    return this.#chosen !== undefined;
  }

  focus() {
    this.#card.focus();
  }

  /** The frame has let go. */
  close() {
    const wasOpen = this.isOpen;
    [this.#chosen, this.#latest] = [undefined, {}];
    this.render();
    if (wasOpen) this.#model.announce();
  }

  release() {
    if (!this.isOpen) return;
    this.#mirror.tell("release");
    this.close();
  }

  /**
   * Finds where something that was chosen comes from, and opens beside it.
   * @param {Record<string, unknown>} element
   * @param {Record<string, unknown>} said
   * @returns {Promise<Place & { replaces?: boolean, now?: string }>}
   */
  async open(element, said) {
    const latest = (this.#latest = {});
    const part = line(said.part);
    const place = await this.#find(element, said, part).catch((error) => /** @type {Place} */ ({ reason: reasonOf(error) }));
    if (latest !== this.#latest) return {};
    const { target = "", text = "", label = place.picture || said.kind === "picture" ? "Picture" : "Text" } = place;
    const served = String(element.picture ?? element.text ?? (said.kind === "drawing" ? said.served : ""));
    const first = this.#model.textOf(target) ?? text;
    const was = said.made ? undefined : place.picture ? served : text;
    this.#chosen = { place, subject: { target, label, was }, first, served, part, said };
    this.#field("words").value = first;
    this.#field("address").value = place.link ? (this.#model.textOf(place.link.target) ?? place.link.text) : "";
    this.#field("description").value = pictureChange(this.#model, target)?.edits[0].text ?? text;
    this.render();
    this.move(said.box);
    if (target && said.kind === "placeholder") this.#field("words").focus();
    return { ...place, label, now: first, replaces: place.placeholder && this.#model.textOf(target) === undefined };
  }

  /**
   * @param {Record<string, unknown>} element
   * @param {Record<string, unknown>} said
   * @param {string} part
   * @returns {Promise<Place>}
   */
  async #find(element, said, part) {
    const { section, item } = this.#model.part(part) ?? {};
    const field = line(said.made).slice(part.length + 1);
    if (section && LABELS.has(field)) {
      const picture = field === "image";
      const text = picture ? "" : String(Object(item ?? section)[field] ?? "");
      const required = field === "heading" || field === "title";
      return { target: `${part}/${field}`, label: LABELS.get(field), text, picture, required, multiline: field === "text", placeholder: Boolean(said.added) };
    }
    if (section && said.kind === "box") return { label: item ? quoted(item.title) : section.label };
    return said.added ? { reason: NOT_BUILT } : this.#model.locate(element);
  }

  /** @param {unknown} text */
  hearTyped(text, chosen = this.#chosen) {
    if (!chosen?.subject.target || chosen.place.picture || typeof text !== "string") return;
    const { subject, first, place } = chosen;
    const words = text.slice(0, MAX_TEXT).toWellFormed().replace(place.multiline ? /[^\P{Cc}\n]/gu : /\p{Cc}/gu, " ").trim();
    // The space around the words sets them off from their neighbours.
    const old = subject.was ?? "";
    const whole = words && old.slice(0, old.length - old.trimStart().length) + words + old.slice(old.trimEnd().length);
    if (whole !== first) return this.#model.type(subject, whole, chosen);
    this.#model.draft.takeBack(chosen);
    this.#model.announce();
  }

  /** @param {unknown} how */
  hearFinished(how) {
    const chosen = this.#chosen;
    if (!chosen) return;
    const isMissing = chosen.place.required && this.#model.textOf(chosen.subject.target) === "";
    if (isMissing && how !== "cancelled") toast("That cannot be left empty, so it is back as it was.");
    if (isMissing || how === "cancelled") this.#model.draft.takeBack(chosen);
    void this.#model.settle();
  }

  /** @param {HTMLInputElement} field */
  #typeIn(field) {
    const chosen = this.#chosen;
    const link = chosen?.place.link;
    if (field.name === "words") this.hearTyped(field.value);
    else if (field.name === "description" && chosen) void describePicture(this.#model, chosen.subject, field.value.trim(), chosen);
    else if (field.name === "address" && link) this.#model.type({ target: link.target, label: "Link" }, field.value.trim(), link);
  }

  /** The picture that the card is about. A brand's words stand for its logo. */
  get #picture() {
    const { place = {}, subject, served } = this.#chosen ?? {};
    return place.picture && subject?.target ? subject : place.logo ? { target: place.logo, label: "Logo", was: served } : undefined;
  }

  async #replace() {
    const picture = this.#picture;
    if (!picture || !this.#chooser.files?.length) return;
    await replacePicture(this.#model, picture, this.#chooser);
    this.#field("description").value = "";
    this.#field("description").focus();
  }

  /** @returns {Record<string, (() => unknown) | undefined | false>} what each button does, if it applies */
  #actions() {
    if (!this.#chosen) return {};
    const [model, mirror, picture] = [this.#model, this.#mirror, this.#picture];
    const { place, subject, part, said } = this.#chosen;
    const { section, item } = model.part(part) ?? {};
    const { up, down, add, remove, confirm } = actionsOn(model, part);
    const isLogo = picture?.label === "Logo";
    const isKept = model.draft.find(`confirm ${subject.target}`) ?? model.draft.find(`text ${subject.target}`);
    const keep = () => model.change({ key: `confirm ${subject.target}`, says: `Kept ${quoted(place.text ?? "")} as it is`, edits: [{ op: "confirm", target: subject.target }] });
    /** @param {typeof up} action */
    const following = (action) => action && (() => action().then(() => mirror.tell("keepInView")));
    const choose = () => this.#chooser.click();
    return {
      replace: place.picture && picture && choose,
      logo: !place.picture && picture && choose,
      "no-logo": isLogo && model.editable?.kind === "site" && Boolean(place.picture || pictureChange(model, picture.target)?.file) &&
        (() => removeLogo(model, picture, Boolean(place.picture)).then(() => this.#leave())),
      confirm: confirm ?? (!section && place.placeholder && !isKept && keep),
      text: section && !(item ?? section).text && (() => mirror.reveal({ part, field: "text" }, "type")),
      price: section && item && !item.value && PRICED.includes(section.kind) && (() => mirror.reveal({ part, field: "value" }, "type")),
      up: following(up),
      down: following(down),
      add: (item || said.kind === "box") && add && (async () => mirror.reveal({ part: await add(), field: "title" }, "type")) || undefined,
      remove: remove && (() => remove().then(() => this.#leave())),
      follow: said.leads === true && (() => mirror.tell("follow")),
      ask: !place.reason && said.added !== true && (() => this.#ask()),
      chat: Boolean(place.reason) && !place.row && said.added !== true && (() => this.#ask()),
    };
  }

  #leave() {
    this.#preview.focus();
    this.release();
  }

  #ask() {
    const { said, place } = /** @type {Chosen} */ (this.#chosen);
    this.#endEditing();
    this.#preview.offer(Object(said.about), place.context);
  }

  /** @param {string} name */
  #field(name) {
    return find(`[name=${name}]`, { within: this.#card, as: HTMLInputElement });
  }

  render() {
    this.#card.hidden = !this.#chosen;
    if (!this.#chosen) return;
    const focused = this.#card.querySelector(":focus");
    const { place, subject, part, said, served } = this.#chosen;
    const { section, item } = this.#model.part(part) ?? {};
    const { row, file } = place;
    const isDrawn = said.kind === "drawing" || said.made || served.startsWith("/art/");
    const partOf = (/** @type {string} */ name) => find(`[data-part="${name}"]`, { within: this.#card });
    const shown = {
      ...this.#actions(), structure: section, row, code: !row, reason: place.reason, ways: place.reason && !said.added, address: place.link,
      words: subject.target && !place.picture && !said.inPlace,
      description: place.picture && subject.label !== "Logo" && (!isDrawn || pictureChange(this.#model, subject.target)),
    };
    for (const [name, value] of Object.entries(shown)) {
      if (name === "up" || name === "down") partOf(name).ariaDisabled = String(!value);
      else partOf(name).hidden = !value;
    }
    if (focused?.closest("[hidden]")) this.focus();
    partOf("label").textContent = subject.label;
    partOf("reason").textContent = place.reason ?? "";
    partOf("noun").textContent = item ? "Item" : "Section";
    const link = (/** @type {string} */ name, /** @type {Record<string, string>} */ query) =>
      partOf(name).setAttribute("href", `${partOf(name).dataset.page}?${new URLSearchParams(query)}`);
    if (row) link("row", { of: "preview", show: "tables", table: row.table, ...(row.id ? { item: row.id } : { search: served.trim() }) });
    link("code", file ? { file, line: String(place.line ?? 1) } : {});
  }

  /** @param {unknown} box of what was chosen, in the frame */
  move(box) {
    const { x, y, width, height } = Object(box);
    this.#box = new DOMRect(...[x, y, width, height].map((value) => Number(value) || 0));
    this.#position();
  }

  /** Above what was chosen, where it does not cover the lines that are being typed, or else below. */
  #position() {
    const [canvas, frame] = [this.#card.parentElement?.getBoundingClientRect(), this.#preview.box];
    if (!canvas || !frame || !this.#chosen) return;
    const { offsetWidth: width, offsetHeight: height } = this.#card;
    const [top, bottom] = [this.#box.top, this.#box.bottom].map((y) => y + frame.top - canvas.top);
    const within = (/** @type {number} */ at, /** @type {number} */ room) => `${Math.max(GAP_PX, Math.min(at, room - GAP_PX))}px`;
    const [above, below] = [top - height - GAP_PX, bottom + GAP_PX];
    const y = above >= GAP_PX ? above : below + height + GAP_PX <= canvas.height ? below : top + GAP_PX;
    Object.assign(this.#card.style, { top: within(y, canvas.height - height), left: within(this.#box.left + frame.left - canvas.left - 4, canvas.width - width) });
    this.#card.classList.toggle("astray", bottom < 0 || top > canvas.height);
  }
}
