import { find, on, toast } from "./dom.js";

/** @typedef {{id: string, number: number | string, path: string, selector: string, tag: string, text: string}} Pin */

/**
 * @param {Element} card
 * @returns {Pin}
 */
const pinOf = (card) => JSON.parse(card.getAttribute("data-pin") ?? "");

/** The panel of comments, and their pins in the preview beside it. The studio and a client's page each have one. */
export class Pinboard {
  #panel = find("#comments");
  #button = find("#comments-button");
  #origin;
  #always;
  /** @type {HTMLIFrameElement | undefined} */
  #frame;
  /** What the frame was last told to show. */
  #told = "";
  /** It is on its way to this pin, which is on another page. @type {Pin | undefined} */
  #sought;
  /** The pin of a comment that is being written. @type {Pin | undefined} */
  draft;

  /**
   * @param {HTMLElement} stage holds the frame
   * @param {{always?: boolean}} [options] always shows the pins while the panel is closed too
   */
  constructor(stage, { always = false } = {}) {
    this.#origin = new URL(stage.dataset.origin ?? "").origin;
    this.#always = always;
    stage.addEventListener("load", ({ target }) => target instanceof HTMLIFrameElement && target.title === "Preview" && this.#greet(target), true);
    addEventListener("message", (event) => this.isFromFrame(event) && this.#hear(event.data));
    this.#button.addEventListener("click", () => {
      this.open = !this.open;
      if (this.open) find("#comments-title").focus();
    });
    on("click", "#comments [data-part=close]", () => this.#close());
    on("keydown", "#comments", (_, event) => event.key === "Escape" && this.#close());
    on("click", ".comment [data-part=reveal]", (button) => this.#reveal(button.closest(".comment") ?? button));
  }

  get open() {
    return !this.#panel.hidden;
  }

  set open(open) {
    this.#panel.hidden = !open;
    this.#button.ariaExpanded = String(open);
    this.update();
  }

  /** Follows the list. */
  update() {
    const pins = [...this.#panel.querySelectorAll("#open-comments [data-pin]")].map(pinOf).toReversed();
    find(".unread", { within: this.#button }).textContent = String(pins.length || "");
    const shown = this.open || this.#always ? [...pins, ...(this.draft ? [this.draft] : [])] : [];
    // The frame is told of closing too, so that it drops the outline of a resolved comment.
    const news = JSON.stringify([this.open, shown]);
    if (news !== this.#told) this.tell({ type: "eveable:pins", pins: shown });
    this.#told = news;
  }

  /** @param {object} message */
  tell(message) {
    this.#frame?.contentWindow?.postMessage(message, this.#origin);
  }

  /** @param {MessageEvent} event */
  isFromFrame({ origin, source }) {
    return origin === this.#origin && source === this.#frame?.contentWindow;
  }

  #close() {
    this.open = false;
    this.#button.focus();
  }

  /** @param {HTMLIFrameElement} frame has just loaded a page */
  #greet(frame) {
    this.#frame = frame;
    this.#told = "";
    this.update();
    if (this.#sought) this.tell({ type: "eveable:reveal", pin: this.#sought });
    this.#sought = undefined;
  }

  /** @param {Element} card */
  #reveal(card) {
    this.#sought = pinOf(card);
    this.tell({ type: "eveable:reveal", pin: this.#sought, travel: true });
  }

  /** @param {Record<string, unknown> | null} message */
  #hear(message) {
    if (message?.type === "eveable:pin-revealed") {
      this.#sought = undefined;
      if (!message.found) toast("That part is not on the page now. It may have changed, or show only at another width or after signing in.");
    } else if (message?.type === "eveable:pin-opened") {
      const card = [...this.#panel.querySelectorAll("li")].find(({ id }) => id === message.id);
      this.open = true;
      card?.focus();
    }
  }
}
