// The changes that were made on the page. The types are those of agent/onpage.
import { unshelve } from "./editor-shelf.js";

/**
 * @typedef {{ target: string, group?: string, title: string, value?: string, detail?: string, text?: string, placeholder: boolean, picture: boolean }} Item
 * @typedef {{ target: string, id: string, kind: string, label: string, heading: string, text?: string, tone?: string, placeholder: boolean,
 *   takesItems: boolean, needsItems: boolean, items: Item[] }} Section
 * @typedef {{ target: string, label: string, text: string, placeholder: boolean }} Detail
 * @typedef {{ palette: Record<string, string>, headingFont: string, bodyFont: string, corners: string }} Theme
 * @typedef {{ theme?: Theme, sections: Section[], details: Detail[], css?: string, art?: Record<string, string> }} Outline
 * @typedef {{ name: string, file: string, headingsOnly: boolean }} Font
 * @typedef {{ fonts: Font[], corners: { name: string, label: string, radius: string }[], palettes: { name: string, palette: Theme["palette"] }[] }} Choices
 * @typedef {Outline & { kind: string, choices: Choices, kinds: { kind: string, label: string, description: string }[] }} Editable
 * @typedef {{ target?: string, text?: string, before?: string, label?: string, multiline?: boolean, required?: boolean, placeholder?: boolean,
 *   picture?: boolean, link?: Detail, logo?: string, file?: string, line?: number, reason?: string, context?: string,
 *   row?: { table: string, tableName: string, id?: string } }} Place
 * @typedef {{ op: string, target?: string, text?: string, picture?: { name: string, data: string }, theme?: Partial<Theme>, kind?: string, before?: string }} Edit
 *
 * @typedef {object} Change One step of undo.
 * @property {string} says what the user did
 * @property {Edit[]} edits none if it takes back the earlier changes of its key
 * @property {string} [key] it replaces the earlier changes that have this key
 * @property {string} [was] the words or the picture's address that the build has
 * @property {{ mediaType: string, shelved: string }} [file] of its picture
 */

/** @param {Change[]} changes */
function latest(changes) {
  const last = new Map(changes.map((change) => [change.key, change]));
  return changes.filter((change) => (!change.key || last.get(change.key) === change) && change.edits.length > 0);
}

/** It outlasts a reload. What was saved stays in it until the preview has it. */
export class Draft {
  /** The version that the targets belong to. */
  version = "";
  /**
   * The last save. If it failed, `untouched` says that it still has all the changes. Saving those again may only check
   * the version of an earlier input, so `alike` has each input that had them.
   * @type {{ input: string, alike: string[], at: number, untouched?: boolean } | undefined}
   */
  save;
  /** @type {Change[]} */
  #saved = [];
  /** @type {Change[]} */
  #steps = [];
  /** @type {Change[]} */
  #undone = [];
  /** @type {unknown} */
  #gesture;
  #key;

  /** @param {string} project */
  constructor(project) {
    this.#key = `edits:${project}`;
    const { saved = [], steps = [], version = "", save } = JSON.parse(sessionStorage.getItem(this.#key) ?? "{}");
    [this.#saved, this.#steps, this.version, this.save] = [saved, steps, version, save];
  }

  get all() {
    return latest([...this.#saved, ...this.#steps]);
  }

  get unsaved() {
    return latest(this.#steps);
  }

  get isEmpty() {
    return this.all.length === 0;
  }

  get canUndo() {
    return this.#steps.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** @param {string} key */
  find(key) {
    return this.all.find((change) => change.key === key);
  }

  /**
   * @param {Change} change
   * @param {unknown} [gesture] Changes of one gesture, such as typing or dragging over colours, are one step.
   */
  add(change, gesture) {
    this.takeBack(gesture);
    delete this.save?.untouched;
    this.#steps.push(change);
    [this.#gesture, this.#undone] = [gesture, []];
  }

  /** @param {unknown} gesture */
  takeBack(gesture) {
    if (gesture && gesture === this.#gesture) this.#steps.pop();
    this.#gesture = undefined;
  }

  undo() {
    delete this.save?.untouched;
    this.#gesture = undefined;
    this.#undone.push(...this.#steps.splice(-1));
  }

  redo() {
    this.#steps.push(...this.#undone.splice(-1));
  }

  discard() {
    [this.#steps, this.#undone, this.#gesture] = [[], [], undefined];
  }

  /** @param {string} version */
  restart(version) {
    this.discard();
    [this.version, this.#saved, this.save] = [version, [], undefined];
  }

  /** @param {(edits: Edit[]) => Promise<string>} send gives the input's id. The user may go on meanwhile. */
  async submit(send) {
    const [all, steps] = [this.all, [...this.#steps]];
    this.#gesture = undefined;
    const earlier = this.save?.untouched ? this.save.alike : [];
    const input = await send(all.flatMap((change) => change.edits));
    this.save = { input, alike: [...earlier, input], at: Date.now() };
    [this.#saved, this.#steps, this.#undone] = [all, this.#steps.filter((step) => !steps.includes(step)), []];
  }

  /** The save came to nothing, so its changes are unsaved again. */
  reopen() {
    if (this.save) this.save.untouched = this.#steps.length === 0;
    [this.#steps, this.#saved] = [[...this.#saved, ...this.#steps], []];
  }

  get isAwaited() {
    return this.#saved.length > 0;
  }

  keep() {
    const kept = { version: this.version, save: this.save, saved: this.#saved, steps: this.unsaved };
    sessionStorage.setItem(this.#key, JSON.stringify(kept, (name, value) => (name === "data" ? undefined : value)));
  }

  /** Brings the pictures back after a reload. Gives the names of those that the browser did not keep. */
  async recall() {
    const lost = [];
    for (const change of this.all) {
      const { picture } = change.edits[0];
      if (!picture || picture.data) continue;
      picture.data = (await unshelve(change.file?.shelved ?? "")) ?? "";
      if (picture.data) continue;
      lost.push(picture.name);
      change.edits = [];
    }
    return lost;
  }
}
