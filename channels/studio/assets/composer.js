import { attempt } from "./actions.js";
import { find, report, stamp } from "./dom.js";

/** @typedef {{ text: string, context?: string, uploads: { name: string, data: string }[] }} Message */

const MIB = 1 << 20;
/** Safari ends a composition before the Enter that confirms it, and only this code gives that key away. */
const IME_KEY = 229;

/**
 * @param {File} file
 * @returns {Promise<{ name: string, data: string }>}
 */
export function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve({ name: file.name, data: String(reader.result).split(",")[1] ?? "" }));
    reader.addEventListener("error", () => reject(new Error(`${file.name} cannot be read.`)));
    reader.readAsDataURL(file);
  });
}

/** The message box. Its text and picked element outlast a reload, and nothing is cleared until the server has it. */
export class Composer {
  form = find("#composer", { as: HTMLFormElement });
  box = find("textarea", { within: this.form, as: HTMLTextAreaElement });
  #chooser = find("[type=file]", { within: this.form, as: HTMLInputElement });
  /** @type {Map<File, () => void>} each with what takes it away */
  #files = new Map();
  /** @type {{ label: string, context: string, remove: () => void } | undefined} */
  #picked;
  #draftKey;

  /**
   * @param {string} name tells this box's draft from others
   * @param {(message: Message) => Promise<unknown>} send
   */
  constructor(name, send) {
    this.#draftKey = `draft:${name}`;
    const { text = "", picked } = JSON.parse(sessionStorage.getItem(this.#draftKey) ?? "{}");
    this.box.value ||= text;
    if (picked) this.pointAt(picked.label, picked.context);

    this.box.addEventListener("input", () => this.#keepDraft());
    this.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === IME_KEY) return;
      event.preventDefault();
      this.form.requestSubmit();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.box.value.trim() || this.#files.size > 0) void attempt(this.form, () => this.#submit(send));
      this.box.focus();
    });
    this.#acceptFiles();
  }

  /** @param {string} text */
  write(text) {
    this.box.value = text;
    this.box.focus();
    this.#keepDraft();
  }

  /**
   * Makes the next message about an element of the preview.
   * @param {string} label
   * @param {string} context
   */
  pointAt(label, context) {
    this.#picked?.remove();
    const { remove } = this.#addChip(label, false, () => (this.#picked = undefined));
    this.#picked = { label, context, remove };
    this.#keepDraft();
  }

  /** @param {(message: Message) => Promise<unknown>} send */
  async #submit(send) {
    const [text, picked, files] = [this.box.value, this.#picked, new Map(this.#files)];
    if ([...files.keys()].some((file) => !file.type.startsWith("image/"))) report(this.form, "Reading your files…", "plain");
    await send({ text: text.trim(), context: picked?.context, uploads: await Promise.all([...files.keys()].map(encode)) });
    report(this.form, "", "plain");
    // The user may have gone on typing.
    if (this.box.value.startsWith(text)) this.box.value = this.box.value.slice(text.length);
    for (const remove of files.values()) remove();
    if (picked === this.#picked) picked?.remove();
    this.#keepDraft();
  }

  #keepDraft() {
    sessionStorage.setItem(this.#draftKey, JSON.stringify({ text: this.box.value, picked: this.#picked }));
  }

  #acceptFiles() {
    find("[data-part=attach]", { within: this.form }).addEventListener("click", () => this.#chooser.click());
    this.#chooser.addEventListener("change", () => {
      this.#attach(this.#chooser.files);
      this.#chooser.value = "";
    });
    this.box.addEventListener("paste", ({ clipboardData }) => {
      // A word processor copies a picture of the text along with it.
      if (!clipboardData?.getData("text/plain")) this.#attach(clipboardData?.files);
    });
    document.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    document.addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      this.#attach(event.dataTransfer?.files);
    });
  }

  /** @param {FileList | null | undefined} files */
  #attach(files) {
    const problems = [];
    for (const file of files ?? []) {
      const problem = this.#problemWith(file);
      if (problem) {
        problems.push(problem);
        continue;
      }
      const isPicture = this.#chooser.accept.split(",").includes(file.type);
      const picture = isPicture ? Object.assign(new Image(), { src: URL.createObjectURL(file), alt: "" }) : undefined;
      const { chip, remove } = this.#addChip(file.name, !isPicture, () => {
        if (picture) URL.revokeObjectURL(picture.src);
        this.#files.delete(file);
      });
      picture?.addEventListener("error", () => {
        if (!this.#files.has(file)) return;
        remove();
        report(this.form, `${file.name} is damaged, and cannot be shown.`, "bad");
      });
      if (picture) chip.prepend(picture);
      this.#files.set(file, remove);
    }
    report(this.form, [...new Set(problems)].join(" "), "bad");
  }

  /** @param {File} file */
  #problemWith(file) {
    const { maxFiles, maxBytes } = this.#chooser.dataset;
    const isTaken = (/** @type {string} */ kind) => kind === file.type || file.name.toLowerCase().endsWith(kind);
    if (!this.#chooser.accept.split(",").some(isTaken)) return `${file.name} cannot be attached. Save it as PDF, Word, Excel, JPEG or PNG.`;
    if (file.size > Number(maxBytes)) return `${file.name} is larger than ${Number(maxBytes) / MIB} MiB.`;
    return this.#files.size >= Number(maxFiles) ? `A message takes up to ${maxFiles} files.` : "";
  }

  /**
   * @param {string} label
   * @param {boolean} isDocument
   * @param {() => unknown} forget
   */
  #addChip(label, isDocument, forget) {
    const chip = stamp(this.form);
    if (!isDocument) find(".icon-file", { within: chip }).remove();
    const button = find("button", { within: chip });
    const remove = () => {
      chip.remove();
      forget();
      this.#keepDraft();
    };
    find("span", { within: chip }).textContent = label;
    button.ariaLabel = `Remove ${label}`;
    button.addEventListener("click", () => {
      remove();
      this.box.focus();
    });
    find(".chips", { within: this.form }).append(chip);
    return { chip, remove };
  }
}
