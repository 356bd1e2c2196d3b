import { request } from "./api.js";

const PAINT_TIMEOUT_MS = 4000;

/** @type {Map<string, Promise<ArrayBuffer | undefined>>} */
const fontFiles = new Map();

/**
 * A font's file, or undefined while the sandbox that has the fonts is not ready.
 * @param {import("./editor-draft.js").Font} font
 */
export function fontFile({ file }) {
  const read = async () => (await request(`/studio/fonts/${encodeURIComponent(file)}`)).arrayBuffer();
  if (!fontFiles.has(file)) fontFiles.set(file, read().catch(() => void fontFiles.delete(file)));
  return fontFiles.get(file);
}

/** Has the preview's frame show the draft. Pictures and fonts are large, so each thing is sent only when it has changed. */
export class Mirror {
  #model;
  #preview;
  /** @type {Map<string, unknown[]>} */
  #sent = new Map();
  #asked = 0;
  #painted = 0;
  #onPainted = () => {};

  /**
   * @param {import("./editor-model.js").Model} model
   * @param {import("./preview.js").Preview} preview
   */
  constructor(model, preview) {
    this.#model = model;
    this.#preview = preview;
  }

  /** Whether the frame has the version that the draft's targets belong to. */
  get fits() {
    return this.#model.isOpen && this.#preview.version === this.#model.draft.version;
  }

  /** @param {string} order */
  tell(order, facts = {}) {
    this.#preview.tell({ type: "eveable:edit", do: order, ...facts });
  }

  /**
   * Scrolls to a part of a site, and points at it.
   * @param {{ part: string, field?: string, text?: string }} where
   * @param {"choose" | "type"} [act]
   */
  reveal(where, act) {
    if (act) this.#preview.focus();
    this.tell("reveal", { where, act });
  }

  /** The frame has another document. */
  reset() {
    this.#sent.clear();
  }

  /** Resolves when the frame shows all that it was sent, or has taken too long. */
  painted() {
    return new Promise((resolve) => {
      this.#onPainted = () => resolve(undefined);
      setTimeout(resolve, this.#painted === this.#asked ? 0 : PAINT_TIMEOUT_MS);
    });
  }

  /** @param {unknown} number */
  hearPainted(number) {
    this.#painted = Number(number);
    if (this.#painted === this.#asked) this.#onPainted();
  }

  update() {
    const { draft, outline, editable, samples } = this.#model;
    if (!this.fits || !editable) return;
    const changes = draft.all;
    const pictures = changes.filter(({ key }) => key?.startsWith("picture "));
    const isNews = (/** @type {string} */ name, /** @type {unknown[]} */ values) => {
      const sent = this.#sent.get(name);
      this.#sent.set(name, values);
      return sent?.length !== values.length || values.some((value, i) => value !== sent[i]);
    };
    const shown = {
      ...(isNews("changes", changes) && {
        texts: changes.flatMap(({ edits }) => edits).flatMap(({ op, target, text }) => (op === "text" ? [[target, text]] : [])),
        sought: changes.flatMap(({ was }) => (was?.trim() ? [was] : [])),
      }),
      ...(isNews("pictures", pictures) && {
        pictures: pictures.map(({ file, edits: [{ op, target, picture }] }) => [target, { url: picture && `data:${file?.mediaType};base64,${picture.data}`, removed: op === "remove" }]),
      }),
      ...(samples && isNews("samples", [samples]) && { samples }),
      ...(isNews("look", [outline.css ?? ""]) && { look: { css: outline.css ?? "", art: outline.art ?? {} } }),
      ...(editable.kind === "site" && isNews("outline", [outline]) && { outline: { served: editable.sections, sections: outline.sections, given: this.#given() } }),
    };
    if (Object.keys(shown).length > 0) this.tell("show", { changes: shown, number: ++this.#asked });
    for (const font of editable.choices.fonts) {
      const [isUsed, isBuilt] = [outline.theme, editable.theme].map((theme) => [theme?.headingFont, theme?.bodyFont].includes(font.name));
      if (isUsed && !isBuilt && isNews(font.name, [])) void fontFile(font)?.then((bytes) => bytes && this.tell("font", { family: `${font.name} Variable`, bytes }));
    }
  }

  /** What the details that are no longer placeholders said in the build. */
  #given() {
    const open = this.#model.outline.details.filter(({ placeholder }) => placeholder).map(({ target }) => target);
    return this.#model.editable?.details.filter(({ target }) => !open.includes(target)).map(({ text }) => text);
  }
}
