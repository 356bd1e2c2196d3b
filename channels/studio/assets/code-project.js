import { call, reasonOf, Refusal, request } from "./api.js";
import { DRAFT_PREFIX, Draft } from "./code-draft.js";
import { toast } from "./dom.js";

const POLL_MS = 1000;

/**
 * @typedef {{ path: string, size: number, kind: string, readOnly?: string }} CodeFile
 * @typedef {import("./code-draft.js").Edits} Edits
 */

/** A project's code as the person has it: the newest version, under their draft. It fires "change". */
export class Code extends EventTarget {
  version = 0;
  /** A save is on its way, or waits for the one before it. */
  saving = false;
  /** @type {Map<string, CodeFile>} */
  #files = new Map();
  /** @type {Map<string, Promise<string>>} */
  #texts = new Map();
  #syncing = Promise.resolve();
  #poll = 0;
  #wanted = false;

  /** @param {string} id @param {boolean} editable */
  constructor(id, editable) {
    super();
    const key = DRAFT_PREFIX + id;
    this.api = `/api/v1/sessions/${id}`;
    this.draft = new Draft(key, editable ? localStorage : undefined);
    addEventListener("storage", (event) => {
      if (event.key !== key) return;
      const waitedFor = this.draft.sent?.inputId;
      this.draft.load();
      if (waitedFor === this.draft.sent?.inputId) this.tell();
      else this.#syncSoon(0);
    });
    addEventListener("beforeunload", (event) => !this.draft.stored && event.preventDefault());
  }

  /** @param {unknown} [refusal] why a save was not taken */
  tell(refusal) {
    this.dispatchEvent(new CustomEvent("change", { detail: refusal }));
  }

  get paths() {
    return [...new Set([...this.#files.keys(), ...this.draft.edits.keys()])].filter((path) => !this.draft.edits.get(path)?.deleted);
  }

  /** @param {string} path @returns {CodeFile | undefined} */
  file(path) {
    const edit = this.draft.edits.get(path);
    if (edit?.deleted) return undefined;
    const stored = this.#files.get(edit?.from ?? path);
    return edit?.text === undefined ? stored : { size: 0, ...stored, path, kind: "text", readOnly: undefined };
  }

  /** @param {string} path */
  isStored = (path) => this.#files.has(path);

  /** @param {string} path */
  address(path) {
    const stored = this.draft.edits.get(path)?.from ?? path;
    return `${this.api}/versions/${this.version}/files/${stored.split("/").map(encodeURIComponent).join("/")}`;
  }

  /** A file in the newest version, without byte order mark or CRLF, which the server puts back. @param {string} path */
  async storedText(path) {
    const address = this.address(path);
    const text = this.#texts.get(address) ?? request(address).then(async (response) => (await response.text()).replaceAll("\r\n", "\n"));
    this.#texts.set(address, text);
    text.catch(() => this.#texts.delete(address));
    return text;
  }

  /**
   * Calls a route with the draft. Only a save is merged, so that places in an answer are places in what was typed.
   * @param {string} route
   * @param {Edits} [edits]
   */
  ask(route, edits = this.draft.edits) {
    const files = [...edits]
      .filter(([, { text, from, deleted }]) => text !== undefined || from || deleted)
      .map(([path, edit]) => ({ path, ...edit, was: route ? undefined : edit.was }));
    return call(`POST ${this.api}/code${route}`, { base: this.version, files });
  }

  /** Adds, renames or deletes, if the rules allow it. @param {Edits} changes */
  async arrange(changes) {
    const others = [...this.draft.edits].map(([path, edit]) => /** @type {const} */ ([path, edit.was === undefined ? edit : { ...edit, text: edit.was }]));
    await this.ask("/check", new Map([...others, ...changes]));
    this.draft.accept(changes);
    this.draft.prune(this.isStored);
    this.tell();
  }

  /** One save goes at a time, so that each begins from what the last one made. */
  async save() {
    if (!this.draft.hasUnsaved) return;
    this.#wanted = true;
    if (this.saving) return;
    this.saving = true;
    this.tell();
    if (!this.draft.sent) await this.#send();
  }

  async #send() {
    this.#wanted = false;
    const edits = new Map(this.draft.edits);
    let refusal;
    try {
      if (edits.size) this.draft.markSent((await this.ask("", edits)).inputId, edits);
      this.#syncSoon(POLL_MS / 4);
    } catch (error) {
      refusal = error;
    }
    this.saving = this.#wanted &&= Boolean(this.draft.sent);
    this.tell(refusal);
  }

  /** Takes in the newest version, and the outcome of a save. */
  sync() {
    return (this.#syncing = this.#syncing.catch(() => undefined).then(() => this.#sync()));
  }

  /** @param {number} delay */
  #syncSoon(delay) {
    clearTimeout(this.#poll);
    const again = (/** @type {unknown} */ error) => (error instanceof Refusal ? toast(reasonOf(error)) : this.#syncSoon(5 * POLL_MS));
    this.#poll = window.setTimeout(() => this.sync().catch(again), delay);
  }

  /** @param {string} inputId @returns {Promise<string>} */
  async #progressOf(inputId) {
    try {
      return (await call(`GET ${this.api}/code/progress?inputId=${encodeURIComponent(inputId)}`)).state;
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) return "dropped";
      throw error;
    }
  }

  async #sync() {
    const inputId = this.draft.sent?.inputId;
    const progress = inputId && (await this.#progressOf(inputId));
    if (progress === "waiting") {
      this.#syncSoon(POLL_MS);
      if (this.version) return;
    }
    /** @type {{ version: number, files: CodeFile[] }} */
    const { version, files } = await call(`GET ${this.api}/code`);
    if (version !== this.version) this.#texts.clear();
    this.version = version;
    this.#files = new Map(files.map((file) => [file.path, file]));
    const ended = inputId && progress !== "waiting" && inputId === this.draft.sent?.inputId;
    if (ended) this.draft.settle(progress === "saved");
    this.draft.prune(this.isStored);
    if (ended && progress === "dropped" && this.draft.hasUnsaved) {
      this.saving = this.#wanted = false;
      toast("Your save ended before it made a version. The changes are still under Files.");
    }
    this.tell();
    if (this.#wanted && !this.draft.sent) await this.#send();
  }
}
