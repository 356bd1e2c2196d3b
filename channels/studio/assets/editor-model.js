import { call, reasonOf } from "./api.js";
import { toast } from "./dom.js";
import { Draft } from "./editor-draft.js";

const MAX_QUOTED = 60;
const PAUSE_MS = 200;

/**
 * @typedef {import("./editor-draft.js").Change} Change
 * @typedef {import("./editor-draft.js").Outline} Outline
 * @typedef {{ target: string, label: string, was?: string }} Subject
 */

/** @param {string} text */
export function quoted(text) {
  const letters = [...text.trim().replace(/\s+/g, " ")];
  return `“${letters.slice(0, MAX_QUOTED).join("")}${letters.length > MAX_QUOTED ? "…" : ""}”`;
}

/** A version, the changes to it, and what the server makes of them. It sends "change" whenever one of them does. */
export class Model extends EventTarget {
  draft;
  /** @type {import("./editor-draft.js").Editable | undefined} */
  editable;
  /** As the changes leave it. @type {Outline} */
  outline = { sections: [], details: [] };
  /** A page with a real block of each kind. Without it, a new section is drawn plainly. */
  samples = "";
  /** @type {Promise<unknown> | undefined} */
  #sampling;
  #project;
  #opened = "";
  /** @type {{ version: string, done: Promise<void> } | undefined} */
  #opening;
  #checks = Promise.resolve();
  #checked = "";
  #problem = "";
  /** Is set while a text is being typed. */
  #pause = 0;

  /** @param {string} project */
  constructor(project) {
    super();
    this.#project = project;
    this.draft = new Draft(project);
  }

  /** @param {string} rest */
  route(rest, version = this.draft.version) {
    return `/api/v1/sessions/${this.#project}/versions/${version}/${rest}`;
  }

  /** Why the changes cannot be saved as they are. Half an address is no fault while it is being typed. */
  get problem() {
    return this.#pause ? "" : this.#problem;
  }

  get isOpen() {
    return this.#opened !== "" && this.#opened === this.draft.version;
  }

  /** Reads what can be changed in the draft's version, once. */
  open() {
    const { version } = this.draft;
    if (this.#opening?.version === version) return this.#opening.done;
    const done = this.#read(version);
    this.#opening = { version, done };
    done.catch(() => (this.#opening = undefined));
    return done;
  }

  /** @param {string} version */
  async #read(version) {
    const [editable, lost] = await Promise.all([call(`GET ${this.route("editable")}`), this.draft.recall()]);
    if (lost.length > 0) toast(`The browser did not keep ${new Intl.ListFormat("en").format(lost)} through the reload. Choose again.`);
    if (this.#opening?.version !== version) return;
    [this.editable, this.outline, this.#opened] = [editable, editable, version];
    this.#problem = this.samples = this.#checked = "";
    this.#sampling = undefined;
    if (this.draft.all.some(({ edits }) => edits[0].kind)) await this.fetchSamples();
    await this.settle();
  }

  fetchSamples() {
    const { editable } = this;
    return (this.#sampling ??= call(`GET ${this.route("editable/samples")}`).then(
      ({ html }) => void (editable === this.editable && (this.samples = html)),
      () => (this.#sampling = undefined),
    ));
  }

  /**
   * @param {unknown} element as the frame describes it
   * @returns {Promise<import("./editor-draft.js").Place>}
   */
  locate(element, version = this.draft.version) {
    return call(`POST ${this.route("locate", version)}`, Object(element));
  }

  announce() {
    this.dispatchEvent(new Event("change"));
  }

  /** Shows a change to the draft, and has the server try the whole of it. Resolves once the outline is up to date. */
  settle() {
    clearTimeout(this.#pause);
    this.#pause = 0;
    this.announce();
    return this.#checkInTurn();
  }

  #checkInTurn() {
    return (this.#checks = this.#checks.then(() => this.#check()));
  }

  async #check() {
    const edits = this.draft.all.flatMap((change) => change.edits).filter(({ op }) => op !== "picture");
    const [editable, key] = [this.editable, JSON.stringify(edits)];
    if (!editable || !this.isOpen || key === this.#checked) return;
    try {
      const outline = edits.length > 0 ? await call(`POST ${this.route("edits/try")}`, { edits }) : editable;
      if (editable === this.editable) [this.outline, this.#problem, this.#checked] = [outline, "", key];
    } catch (error) {
      [this.#problem, this.#checked] = [reasonOf(error), ""];
    }
    this.announce();
  }

  /**
   * @param {Change} change
   * @param {unknown} [gesture]
   */
  change(change, gesture) {
    this.draft.add(change, gesture);
    return this.settle();
  }

  /**
   * Sets a text as it is being typed. Call settle once it is whole.
   * @param {Subject} subject
   * @param {string} text
   * @param {unknown} gesture
   */
  type({ target, label, was }, text, gesture) {
    const says = `${label}: ${was?.trim() ? `${quoted(was)} → ` : ""}${text.trim() ? `“${text.trim()}”` : "removed"}`;
    // A save may have changed it, so then it is said in so many words.
    const edits = text === was && !this.draft.save ? [] : [{ op: "text", target, text }];
    this.draft.add({ key: `text ${target}`, says, was, edits }, gesture);
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => this.#checkInTurn(), PAUSE_MS);
    this.announce();
  }

  /** @param {string} target */
  textOf(target) {
    return this.draft.find(`text ${target}`)?.edits[0].text;
  }

  /** A site's section or item. @param {string} target */
  part(target) {
    const section = this.outline.sections.find((one) => target === one.target || target.startsWith(`${one.target}/`));
    const item = section?.items.find((one) => one.target === target);
    return section && (item || section.target === target) ? { section, item } : undefined;
  }

  async save() {
    await this.open();
    const after = this.draft.save?.input;
    await this.draft.submit(async (edits) => (await call(`POST ${this.route("edits")}`, { edits, after })).inputId);
    this.announce();
  }
}
