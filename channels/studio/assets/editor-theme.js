// The theme's page of the editor's panel: colours, corners and fonts.
import { find, stamp } from "./dom.js";
import { fontFile } from "./editor-mirror.js";

/** @typedef {import("./editor-draft.js").Theme} Theme */

const SAYS = { palette: "Changed the colours", corners: "Changed the corners", headingFont: "Changed the headings' font", bodyFont: "Changed the text's font" };
const HEX = /^#?([\da-f]{3}|[\da-f]{6})$/i;

/** A colour as people write it, as #rrggbb. @param {string} text */
function hexOf(text) {
  const digits = HEX.exec(text.trim())?.[1].toLowerCase();
  return digits && `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
}

/** @type {Set<string>} */
const registered = new Set();

/** Sets a font's name in that font. @param {HTMLElement} element @param {import("./editor-draft.js").Font} font */
async function showIn(element, font) {
  const file = await fontFile(font);
  if (file && !registered.has(font.file)) document.fonts.add(new FontFace(`choice-${font.file}`, file, { weight: "100 900" }));
  if (file) registered.add(font.file);
  element.style.fontFamily = `"choice-${font.file}", system-ui`;
}

export class ThemePage {
  #page = find("#editor-theme");
  /** @type {unknown} */
  #drawn;
  #gesture = {};
  #model;

  /** @param {import("./editor-model.js").Model} model */
  constructor(model) {
    this.#model = model;
    this.#page.addEventListener("input", ({ target }) => target instanceof HTMLInputElement && this.#take(target));
    this.#page.addEventListener("change", ({ target }) => {
      this.#gesture = {};
      if (target instanceof HTMLInputElement && target.type === "text") target.value = hexOf(target.value) ?? this.#theme.palette[target.name];
    });
  }

  /** With the changes that the server has yet to try. @returns {Theme} */
  get #theme() {
    return Object.assign({}, this.#model.editable?.theme, ...this.#model.draft.all.map(({ edits }) => edits[0].theme));
  }

  /** @param {HTMLInputElement} field */
  #take({ name, value, type }) {
    const preset = name === "palette" && this.#model.editable?.choices.palettes.find((one) => one.name === value);
    const colour = type !== "radio" && hexOf(value);
    if (preset) this.#set("palette", preset.palette);
    else if (colour) this.#set("palette", { ...this.#theme.palette, [name]: colour }, this.#gesture);
    else if (name === "corners" || name === "headingFont" || name === "bodyFont") this.#set(name, value);
  }

  /**
   * @param {keyof Theme} name
   * @param {unknown} value
   * @param {unknown} [gesture]
   */
  #set(name, value, gesture) {
    const isAsBuilt = !this.#model.draft.save && JSON.stringify(value) === JSON.stringify(this.#model.editable?.theme?.[name]);
    void this.#model.change({ key: `theme ${name}`, says: SAYS[name], edits: isAsBuilt ? [] : [{ op: "theme", theme: { [name]: value } }] }, gesture);
  }

  /**
   * @template {{ name: string }} T
   * @param {string} name
   * @param {T[]} choices
   * @param {(face: HTMLElement, choice: T) => unknown} draw
   */
  #offer(name, choices, draw) {
    const group = find(`[data-offers=${name}]`, { within: this.#page });
    group.hidden = choices.length === 0;
    find("div", { within: group }).replaceChildren(...choices.map((choice) => {
      const option = stamp(group);
      Object.assign(find("input", { within: option }), { name, value: choice.name });
      find("span", { within: option }).textContent = "label" in choice ? String(choice.label) : choice.name;
      void draw(option, choice);
      return option;
    }));
  }

  /** @param {import("./editor-draft.js").Choices} choices */
  #draw({ palettes, corners, fonts }) {
    this.#offer("palette", palettes, (face, { palette }) => Object.entries(palette).forEach(([name, colour]) => face.style.setProperty(`--its-${name}`, colour)));
    this.#offer("corners", corners, (face, { radius }) => face.style.setProperty("--its-radius", radius));
    this.#offer("headingFont", fonts, showIn);
    this.#offer("bodyFont", fonts.filter((font) => !font.headingsOnly), showIn);
  }

  render() {
    const { editable } = this.#model;
    if (!editable?.theme) return;
    if (this.#drawn !== editable) this.#draw(editable.choices);
    this.#drawn = editable;
    const { palette, ...others } = this.#theme;
    const preset = editable.choices.palettes.find((one) => Object.entries(one.palette).every(([name, colour]) => colour === palette[name].toLowerCase()));
    /** @type {Record<string, string | undefined>} */
    const chosen = { ...others, palette: preset?.name };
    for (const field of this.#page.querySelectorAll("input")) {
      if (field.type === "radio") field.checked = chosen[field.name] === field.value;
      else if (!field.matches("[type=text]:focus")) field.value = palette[field.name];
    }
  }
}
