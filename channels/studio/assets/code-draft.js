/**
 * @typedef {object} Edit what was done to one file, as the API takes it
 * @property {string} [text]
 * @property {string} [was] the text that it was typed over
 * @property {string} [from] the file that it was renamed from
 * @property {boolean} [deleted]
 * @typedef {Map<string, Edit>} Edits
 * @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} Shelf
 */

/** @param {Edit | undefined} a @param {Edit | undefined} b */
const same = (a, b) => a?.text === b?.text && a?.from === b?.from && a?.deleted === b?.deleted;

/** A project's changes that no version has yet. They stay in the browser's storage until one does. */
export class Draft {
  /** @type {Edits} */
  edits = new Map();
  /** @type {{ inputId: string, edits: Edits } | undefined} the save that has not made its version yet */
  sent;
  /** False if the browser had no room for the last change. */
  stored = true;
  #key;
  #shelf;

  /** @param {string} key @param {Shelf} [shelf] */
  constructor(key, shelf) {
    this.#key = key;
    this.#shelf = shelf;
    this.load();
  }

  load() {
    const { edits = [], sent } = JSON.parse(this.#shelf?.getItem(this.#key) ?? "{}");
    this.edits = new Map(edits);
    this.sent = sent && { inputId: sent.inputId, edits: new Map(sent.edits) };
  }

  #store() {
    try {
      const sent = this.sent && { inputId: this.sent.inputId, edits: [...this.sent.edits] };
      if (!this.edits.size && !sent) this.#shelf?.removeItem(this.#key);
      else this.#shelf?.setItem(this.#key, JSON.stringify({ edits: [...this.edits], sent }));
      this.stored = true;
    } catch {
      this.stored = false;
    }
  }

  /** @param {string} path */
  isUnsaved = (path) => !same(this.edits.get(path), this.sent?.edits.get(path));

  /** The changed files, in which a renamed one counts once. */
  get changed() {
    const renamed = new Set([...this.edits.values()].map((edit) => edit.from));
    return [...this.edits].filter(([path, edit]) => !(edit.deleted && renamed.has(path))).toSorted(([a], [b]) => a.localeCompare(b));
  }

  get hasUnsaved() {
    return [...this.edits.keys()].some(this.isUnsaved);
  }

  /** @param {string} path @param {string} text @param {string} before */
  type(path, text, before) {
    const edit = this.edits.get(path);
    const was = edit?.text === undefined ? before : edit.was;
    if (text === was && !edit?.from && !this.sent?.edits.has(path)) this.edits.delete(path);
    else this.edits.set(path, { ...edit, text, was });
    this.#store();
  }

  /** @param {Edits} changes from created, renamed or deleted */
  accept(changes) {
    for (const [path, edit] of changes) this.edits.set(path, edit);
    this.#store();
  }

  /** @param {string} path @returns {Edits} */
  created = (path) => new Map([[path, { text: "" }]]);

  /** @param {string} path @returns {Edits} */
  deleted = (path) => new Map([[path, { deleted: true }]]);

  /** @param {string} path @param {string} to @returns {Edits} */
  renamed(path, to) {
    const { from = path, ...edit } = this.edits.get(path) ?? {};
    return this.deleted(path).set(to, from === to ? edit : { ...edit, from });
  }

  /** Takes back what is not saved of a file, with its renaming. @param {string} path */
  discard(path) {
    const { from } = this.edits.get(path) ?? {};
    const heldBefore = [...(this.sent?.edits ?? [])].find(([, edit]) => from && edit.from === from)?.[0];
    for (const name of [path, from, heldBefore]) {
      if (name === undefined || (name !== path && !this.edits.get(name)?.deleted)) continue;
      const saved = this.sent?.edits.get(name);
      if (saved) this.edits.set(name, saved);
      else this.edits.delete(name);
    }
    this.#store();
  }

  /** Drops the edits that come to nothing. @param {(path: string) => boolean} exists in the newest version */
  prune(exists) {
    for (const [path, { text, was, from, deleted }] of this.edits) {
      const isMoot = deleted ? !exists(path) : from ? text === undefined && !exists(from) : text === was;
      if (isMoot && !this.sent?.edits.has(path)) this.edits.delete(path);
    }
    this.#store();
  }

  /** @param {string} inputId @param {Edits} edits as they were when the request was made */
  markSent(inputId, edits) {
    this.sent = { inputId, edits };
    // An edit that was undone while the request was on its way is now a change to what was saved.
    for (const [path, { was }] of edits) if (!this.edits.has(path) && was !== undefined) this.edits.set(path, { text: was, was });
    this.#store();
  }

  /** Ends the wait for a save. What was changed since then goes on from what it saved. @param {boolean} madeVersion */
  settle(madeVersion) {
    if (madeVersion) this.#goOnFromSaved();
    this.sent = undefined;
    this.#store();
  }

  #goOnFromSaved() {
    const saved = [...(this.sent?.edits ?? [])].filter(([, edit]) => !edit.deleted);
    for (const [path, edit] of this.edits) {
      const origin = edit.from ?? path;
      const [savedAs, before] = saved.find(([name]) => name === origin) ?? saved.find(([, { from }]) => from === origin) ?? [];
      if (!this.isUnsaved(path)) this.edits.delete(path);
      else if (before && !edit.deleted) {
        const was = edit.text === undefined ? undefined : (before.text ?? edit.was);
        this.edits.set(path, { text: edit.text, was, from: savedAs === path ? undefined : savedAs });
      }
    }
  }
}

/** With a project's id, this is where a browser keeps its draft. */
export const DRAFT_PREFIX = "code ";
