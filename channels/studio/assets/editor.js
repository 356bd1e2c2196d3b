// Editing on the page. The frame says what the user does there, but only a button of the studio saves.
import { ask, attempt } from "./actions.js";
import { reasonOf, SignedOut, signInLink } from "./api.js";
import { find, on, toast } from "./dom.js";
import { Inspector } from "./editor-inspector.js";
import { followLinks, goTo } from "./editor-links.js";
import { Mirror } from "./editor-mirror.js";
import { Model } from "./editor-model.js";
import { Panel } from "./editor-panel.js";
import { line } from "./preview.js";

/** The page hears of a save a moment after its answer. */
const NEWS_DELAY_MS = 3000;

class Editor {
  #toggle = find("#edit");
  #note = find("#editor-note");
  /** Why a save was refused. It holds until the draft changes. @type {{ error: unknown, last: unknown } | undefined} */
  #refusal;
  #failed = false;
  /** Where a link asked to go, until the page is ready for it. @type {[string, string] | undefined} */
  #destination;
  #preview;
  model;
  mirror;
  inspector;
  panel;

  /**
   * @param {string} project
   * @param {import("./preview.js").Preview} preview
   */
  constructor(project, preview) {
    this.#preview = preview;
    this.model = new Model(project);
    this.mirror = new Mirror(this.model, preview);
    this.inspector = new Inspector(this.model, this.mirror, preview, () => this.setEditing(false));
    this.panel = new Panel(this.model, this.mirror);
    this.model.addEventListener("change", () => preview.update());
    this.#listen();
  }

  #listen() {
    const { model, inspector } = this;
    on("click", "#edit", () => this.setEditing(!this.#editing).then(() => this.#editing && this.#preview.focus()));
    on("click", "#pick, #comments-button", () => this.setEditing(false));
    // The chat must be in view for what these buttons ask.
    on("click", "[data-speaks]", () => this.setEditing(false));
    document.addEventListener("click", (event) => this.#guardPublishing(event), true);
    const remind = () => model.draft.unsaved.length > 0 && toast("This leaves out your changes on the page, which are not saved yet.");
    on("click", "#project-actions [download]", remind);
    on("submit", "#composer", remind);
    on("click", "#edit-undo", () => this.#step("undo"));
    on("click", "#edit-redo", () => this.#step("redo"));
    on("click", "#edit-save", (button) => attempt(button, () => this.#save()));
    on("click", "#edit-discard", () => this.#discard());
    on("keydown", "#stage, #editor-panel", (_, event) => {
      const isTyping = event.target instanceof Element && event.target.matches("textarea, [type=text]");
      if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      this.#step(event.shiftKey ? "redo" : "undo");
    });
    on("focusin", ".chat, .tabs, .topbar", () => inspector.release());
    // The row is changed under Manage, and the page must then be made anew.
    on("click", "#inspector [data-part=row]", () => {
      const back = new MutationObserver(() => {
        if (find("#project").dataset.tab !== "preview") return;
        back.disconnect();
        this.#preview.reload();
      });
      back.observe(find("#project"), { attributeFilter: ["data-tab"] });
    });
    addEventListener("beforeunload", (event) => model.draft.unsaved.length > 0 && event.preventDefault());
    // A phone ends a page that is out of sight with no further word.
    for (const name of ["pagehide", "visibilitychange"]) addEventListener(name, () => model.draft.keep());
  }

  get #editing() {
    return this.#toggle.ariaPressed === "true";
  }

  /** @param {boolean} editing */
  async setEditing(editing) {
    if (editing === this.#editing) return;
    this.#toggle.ariaPressed = String(editing);
    if (editing) return this.#begin();
    this.mirror.tell("mode", { on: false });
    this.panel.show("");
    this.inspector.close();
    await this.model.settle();
  }

  async #begin() {
    this.#preview.stopPicking();
    await this.#connect();
    this.#arrive();
  }

  /** Puts the draft and the mode on the frame's present document. */
  async #connect() {
    const { model, mirror } = this;
    const { version } = this.#preview;
    if (model.draft.isEmpty && model.draft.version !== version) model.draft.restart(version);
    if (version && (this.#editing || !model.draft.isEmpty)) {
      await model.open().catch((error) => {
        toast(reasonOf(error));
        this.#toggle.ariaPressed = "false";
      });
      mirror.tell("mode", { on: this.#editing && mirror.fits });
    }
    this.render();
  }

  /** The frame has loaded a document, which stays out of sight until it shows the draft. */
  async dress() {
    this.inspector.close();
    this.mirror.reset();
    await this.#connect();
    if (this.mirror.fits && !this.model.draft.isEmpty) await this.mirror.painted();
  }

  /** The frame is in sight. */
  shown() {
    this.#arrive();
  }

  #arrive() {
    if (!this.#destination || !this.#editing || !this.mirror.fits) return;
    const [path, why] = this.#destination;
    this.#destination = undefined;
    if (path) goTo(path, this, why);
  }

  /**
   * @param {string} path
   * @param {string} why
   */
  openAt(path, why) {
    this.#destination = [path, why];
    find('.tabs [data-tab="preview"]').click();
    if (this.#editing) this.#arrive();
    else void this.setEditing(true);
  }

  /** @param {"undo" | "redo"} way */
  #step(way) {
    this.inspector.release();
    this.model.draft[way]();
    void this.model.settle();
  }

  async #save() {
    this.inspector.release();
    try {
      await this.model.save();
      [this.#refusal, this.#failed] = [undefined, false];
      setTimeout(() => this.#preview.update(), NEWS_DELAY_MS);
      this.#toggle.focus();
      await this.setEditing(false);
    } catch (error) {
      this.#refusal = { error, last: this.model.draft.all.at(-1) };
    }
    this.render();
  }

  async #discard() {
    const { length } = this.model.draft.unsaved;
    const question = { ask: length === 1 ? "Discard your change?" : `Discard your ${length} changes?`, text: "The page goes back to how it was.", verb: "Discard" };
    if ((await ask(question)) === undefined) return;
    this.inspector.release();
    this.model.draft.discard();
    this.#toggle.focus();
    await this.model.settle();
    await this.#connect();
  }

  /** @param {Event} event */
  async #guardPublishing(event) {
    const isPublishing = event.target instanceof Element && event.target.closest('button[data-api$="/publish"]');
    if (!isPublishing || this.model.draft.unsaved.length === 0) return;
    event.stopPropagation();
    const text = "Your changes on the page are not saved yet. Save them, and publish once they have been checked.";
    if ((await ask({ ask: "Save your changes first?", text, verb: "Save" })) === undefined) return;
    find('.tabs [data-tab="preview"]').click();
    find("#edit-save").click();
  }

  /** @param {string} list of inputs, which the server keeps up to date */
  #isSaveIn(list) {
    const inputs = find("#stage-state").dataset[list]?.split(" ");
    return this.model.draft.save?.alike.some((input) => inputs?.includes(input)) ?? false;
  }

  /** Whether the frame must keep its version, since it shows changes that the newest lacks, or is being typed in. */
  holds() {
    const { draft } = this.model;
    const { at = 0, untouched } = draft.save ?? {};
    const [underway, shown] = ["underway", "shown"].map((list) => this.#isSaveIn(list));
    if (shown && (untouched || draft.unsaved.length === 0) && !this.inspector.isOpen) {
      draft.restart("");
      if (!this.#preview.isOutdated) queueMicrotask(() => this.#connect());
    } else if (draft.isAwaited && !shown && !underway && Date.now() - at >= NEWS_DELAY_MS) {
      draft.reopen();
      this.#failed = true;
    }
    return !draft.isEmpty || this.inspector.isOpen;
  }

  /**
   * The lines that tell the model where a selected element comes from.
   * @param {unknown} element
   */
  async sourceOf(element) {
    return (await this.model.locate(element, this.#preview.version).catch(() => undefined))?.context;
  }

  /** @param {Record<string, unknown>} message from the frame, where the app can say anything */
  hear(message) {
    const { is } = message;
    if (is === "painted") this.mirror.hearPainted(message.number);
    else if (is === "locate") void this.#answer(message);
    else if (is === "typed") this.inspector.hearTyped(message.text);
    else if (is === "finished") this.inspector.hearFinished(message.how);
    else if (is === "moved") this.inspector.move(message.box);
    else if (is === "released") this.inspector.close();
    else if (!this.#editing || !this.#preview.hasFocus) return;
    else if (is === "pointed") find("#editor-pointed").textContent = line(message.text);
    else if (is === "undo" || is === "redo") this.#step(is);
    else if (is === "closed") void this.setEditing(false).then(() => this.#toggle.focus());
    else if (is === "left") (message.back ? this.#toggle : this.inspector.isOpen ? this.inspector : this.#note).focus();
  }

  /** @param {Record<string, unknown>} message */
  async #answer({ ask: number, element, choice }) {
    /** @type {Awaited<ReturnType<Inspector["open"]>>} */
    let found = {};
    if (this.mirror.fits && choice && this.#editing) found = await this.inspector.open(Object(element), Object(choice));
    else if (this.mirror.fits && !choice && !this.model.draft.isEmpty) found = await this.model.locate(element).catch(() => ({}));
    const { target, logo, before = "", text = "", now, label, multiline, replaces, picture } = found;
    const [start, end] = picture ? [0, 0] : [before.length, before.length + text.length];
    this.mirror.tell("placed", { ask: number, place: { target, logo, start, end, text: now, label, multiline, replaces } });
  }

  /** @returns {[tone: string, words: string]} */
  #status() {
    const { draft, problem } = this.model;
    const { version, isOutdated } = this.#preview;
    const hasUnsaved = draft.unsaved.length > 0;
    const isShown = this.#isSaveIn("shown");
    if (this.#refusal) return ["bad", `Not saved. ${reasonOf(this.#refusal.error)}`];
    if (hasUnsaved && problem) return ["bad", `${problem} Change it, or undo it.`];
    if (hasUnsaved && this.#failed) return ["bad", "The save did not go through, and the chat says why. Your changes are still here."];
    if (hasUnsaved && version && version !== draft.version) return ["waiting", "Your unsaved changes were made on an earlier version, so they are not shown. Save adds them to this one."];
    if (hasUnsaved && isOutdated && !isShown) return ["waiting", "A newer version is ready. Save adds your changes to it."];
    if (draft.isAwaited && !isShown) return ["busy", "Saved. Checking your changes…"];
    const isIdle = this.#editing && !hasUnsaved && !this.inspector.isOpen;
    return ["", isIdle ? "Click any text to change it, or a picture to replace it." : ""];
  }

  render() {
    const { draft } = this.model;
    const hasUnsaved = draft.unsaved.length > 0;
    if (!hasUnsaved) this.#failed = false;
    if (this.#refusal?.last !== draft.all.at(-1)) this.#refusal = undefined;
    find("#stage").classList.toggle("editing", this.#editing);
    find("#edit-tools").hidden = !this.#editing;
    for (const part of ["#edit-tools", "#editor-theme", "#editor-sections", "#editor-details"]) find(part).inert = !this.mirror.fits;
    find("#edit-history").hidden = !this.#editing && !hasUnsaved;
    for (const [name, applies] of Object.entries({ undo: draft.canUndo, redo: draft.canRedo })) find(`#edit-${name}`).ariaDisabled = String(!applies);
    find("#edit-discard").hidden = !hasUnsaved;
    Object.assign(find("#edit-save"), { disabled: !hasUnsaved });
    const [tone, words] = this.#status();
    const text = find("span", { within: this.#note });
    this.#note.dataset.tone = tone;
    if (text.firstChild?.nodeValue !== words) text.replaceChildren(words, ...(this.#refusal?.error instanceof SignedOut ? [" ", signInLink()] : []));
    this.inspector.render();
    this.panel.render();
    this.mirror.update();
  }
}

/** @param {{ id: string, preview: import("./preview.js").Preview, composer: import("./composer.js").Composer }} page */
export function enableEditing({ id, preview, composer }) {
  // A repository has no editor, and a viewer may not use it.
  if (!document.getElementById("edit") || document.querySelector('[data-role="viewer"]')) return;
  const editor = new Editor(id, preview);
  preview.editor = editor;
  followLinks((path, why) => editor.openAt(path, why), composer.box);
}
