import { find, on, stamp } from "./dom.js";

const MAX_FIELD = 300;

/**
 * The app runs in the frame, so whatever comes from there is only ever one short line of text.
 * @param {unknown} value
 */
export const line = (value) => (typeof value === "string" ? value.slice(0, MAX_FIELD).replace(/\s+/g, " ").toWellFormed() : "");

/**
 * @typedef {object} Editor
 * @property {() => boolean} holds
 * @property {() => Promise<void>} dress
 * @property {() => void} shown
 * @property {() => void} render
 * @property {(message: Record<string, unknown>) => void} hear
 * @property {(element: unknown) => Promise<string | undefined>} sourceOf
 */

/** The preview's frame and its toolbar. */
export class Preview {
  /** @type {Editor | undefined} */
  editor;
  /** The version that the frame's document is of, or "" while one is on its way. */
  version = "";
  #stage = find("#stage");
  #origin = new URL(this.#stage.dataset.origin ?? "").origin;
  /** With accounts, only the studio can let a frame into the preview. */
  #entrance = `/studio/projects/${location.pathname.split("/")[2]}/preview`;
  #address = find("#address input", { as: HTMLInputElement });
  #pick = find("#pick");
  /** @type {HTMLIFrameElement | undefined} */
  #frame;
  #path = "/";
  /** How far the user has scrolled, which the next version keeps. */
  #scrolled = 0;
  #loaded = "0";
  #onPick;
  #trouble;

  /**
   * @param {(label: string, context: string) => void} onPick
   * @param {import("./trouble.js").Trouble} trouble
   */
  constructor(onPick, trouble) {
    this.#onPick = onPick;
    this.#trouble = trouble;
    addEventListener("message", (event) => event.origin === this.#origin && event.source === this.#frame?.contentWindow && this.#hear(event.data));
    addEventListener("keydown", (event) => event.key === "Escape" && this.#setPicking(false));
    this.#pick.addEventListener("click", () => {
      this.#setPicking(!this.#picking);
      if (this.#picking) this.#frame?.focus();
    });
    on("submit", "#address", (_, event) => {
      event.preventDefault();
      this.#moveTo(this.#address.value);
      this.#load();
    });
    on("click", ".segments button", (chosen) => {
      this.#stage.dataset.width = chosen.getAttribute("value") ?? "";
      for (const button of this.#stage.querySelectorAll(".segments button")) button.ariaPressed = String(button === chosen);
    });
  }

  get #newest() {
    return find("#stage-state").dataset.version ?? "0";
  }

  get isOutdated() {
    return this.#newest !== this.#loaded;
  }

  /** Loads the frame again only if another version has passed, and the editor can let go of this one. */
  update() {
    const isHeld = this.editor?.holds() && this.#frame;
    find(".toolbar", { within: this.#stage }).inert = this.#newest === "0";
    if (this.#newest === "0") {
      for (const frame of this.#stage.querySelectorAll("iframe")) frame.remove();
      [this.#frame, this.#loaded, this.version] = [undefined, "0", ""];
    } else if (this.isOutdated && !isHeld) this.#load();
    this.editor?.render();
  }

  /** Loads the frame again, if there is one. */
  reload() {
    if (this.#frame) this.#load();
  }

  get box() {
    return this.#frame?.getBoundingClientRect();
  }

  get hasFocus() {
    return document.activeElement === this.#frame;
  }

  focus() {
    this.#frame?.focus();
  }

  /** @param {object} message */
  tell(message) {
    if (this.version) this.#frame?.contentWindow?.postMessage(message, this.#origin);
  }

  stopPicking() {
    this.#setPicking(false);
  }

  /**
   * Makes the next message about an element.
   * @param {Record<string, unknown>} about as the frame tells of it
   * @param {string} [source] where it is in the code
   */
  offer(about, source) {
    const [tag, text, section] = [line(about.tag), line(about.text), line(about.section)];
    const label = text ? `${tag} ${JSON.stringify(text)}` : tag;
    const place = { Page: line(about.path), "Under the heading": section, Selector: line(about.selector) };
    const facts = Object.entries(place).filter(([, value]) => value).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    this.#onPick(label, [`Selected ${label}`, ...facts, source].filter(Boolean).join("\n"));
  }

  get #picking() {
    return this.#pick.ariaPressed === "true";
  }

  /** A new frame adds nothing to the browser's history, and the old one stays in view until it is ready. */
  #load() {
    const canvas = find(".canvas", { within: this.#stage });
    const frame = /** @type {HTMLIFrameElement} */ (stamp(canvas));
    frame.src = `${this.#entrance}?${new URLSearchParams({ to: this.#path })}`;
    frame.className = "arriving";
    frame.addEventListener("load", async () => {
      if (frame !== this.#frame) return;
      // A page that the user goes on to is of the newest version, whichever the frame began with.
      this.version = this.#loaded = frame.className ? this.#loaded : this.#newest;
      const top = frame.className ? this.#scrolled : 0;
      this.#setPicking(this.#picking);
      await this.editor?.dress();
      if (frame !== this.#frame) return;
      if (top > 0) this.tell({ type: "eveable:scroll", top });
      for (const other of canvas.querySelectorAll("iframe")) {
        if (other === document.activeElement) frame.focus();
        if (other !== frame) other.remove();
      }
      frame.className = "";
      this.editor?.shown();
    });
    canvas.querySelector(".arriving")?.remove();
    [this.#frame, this.#loaded, this.version] = [frame, this.#newest, ""];
    this.#trouble.reset();
    canvas.prepend(frame);
  }

  /** @param {string} path */
  #moveTo(path) {
    const from = this.#path;
    this.#path = `/${path.replace(/^\/+/, "")}`;
    if (from !== this.#path) this.#scrolled = 0;
    if (document.activeElement !== this.#address) this.#address.value = this.#path;
    find("#address a", { as: HTMLAnchorElement }).href = this.#origin + this.#path;
  }

  /** @param {boolean} picking */
  #setPicking(picking) {
    this.#pick.ariaPressed = String(picking);
    this.tell({ type: "eveable:mode", picking });
  }

  /** @param {Record<string, unknown> | null} message */
  async #hear(message) {
    if (message?.type === "eveable:edit") return this.editor?.hear(message);
    if (message?.type === "eveable:scrolled") this.#scrolled = Number(message.top) || 0;
    if (message?.type === "eveable:place") return this.#moveTo(line(message.path));
    if (message?.type === "eveable:error") return this.#trouble.hear(line(message.path), message.error);
    if (!this.#picking) return;
    if (message?.type === "eveable:cancelled") {
      this.#setPicking(false);
      this.#pick.focus();
    } else if (message?.type === "eveable:picked") {
      this.#setPicking(false);
      this.offer(message, await this.editor?.sourceOf(message.element));
    }
  }
}
