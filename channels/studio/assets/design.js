import { attempt } from "./actions.js";
import { call, request } from "./api.js";

const RETRY_MS = 15_000;

/**
 * Shows the page at data-src as a picture: laid out at data-width by data-height, and scaled to fit.
 * Its frame is in a closed shadow tree, where neither the preview's code nor an update of the page can meet it.
 */
class FirstScreen extends HTMLElement {
  static observedAttributes = ["data-src"];
  #root = this.attachShadow({ mode: "closed" });
  #states = this.attachInternals().states;
  #resizing = new ResizeObserver(() => this.#fit());
  #loading = new AbortController();

  constructor() {
    super();
    this.#root.append(document.createElement("slot"));
  }

  connectedCallback() {
    this.#resizing.observe(this);
    void this.#load();
  }

  disconnectedCallback() {
    this.#resizing.disconnect();
    this.#loading.abort();
  }

  /**
   * @param {string} _name
   * @param {string | null} before
   */
  attributeChangedCallback(_name, before) {
    if (before !== null) void this.#load();
  }

  /** The screen so far stays in view until the new one has loaded. */
  async #load() {
    this.#loading.abort();
    const { signal } = (this.#loading = new AbortController());
    const { src = "", width, height } = this.dataset;
    if (!this.#states.has("shown") && !this.#states.has("failed")) this.#become("drawing");
    try {
      // A frame cannot tell that it was refused, and would show the refusal.
      await (await request(src, { signal })).blob();
    } catch {
      if (!signal.aborted) this.#fail(signal);
      return;
    }
    if (signal.aborted) return;
    const frame = Object.assign(document.createElement("iframe"), { src, inert: true, scrolling: "no", title: "First screen" });
    frame.setAttribute("sandbox", "");
    Object.assign(frame.style, {
      position: "absolute", top: "0", left: "0", width: `${width}px`, height: `${height}px`, border: "0", transformOrigin: "0 0", opacity: "0",
    });
    frame.addEventListener("load", () => {
      if (signal.aborted) return frame.remove();
      this.#clear(frame);
      frame.style.opacity = "1";
      this.#become("shown");
    });
    this.#root.append(frame);
    this.#fit();
  }

  /** @param {AbortSignal} signal */
  #fail(signal) {
    this.#clear();
    this.#become("failed");
    setTimeout(() => signal.aborted || this.#load(), RETRY_MS);
  }

  /** @param {Element} [kept] */
  #clear(kept) {
    for (const frame of this.#root.querySelectorAll("iframe")) if (frame !== kept) frame.remove();
  }

  /** @param {string} state */
  #become(state) {
    this.#states.clear();
    this.#states.add(state);
  }

  #fit() {
    const scale = this.getBoundingClientRect().width / Number(this.dataset.width);
    for (const frame of this.#root.querySelectorAll("iframe")) frame.style.scale = String(scale);
  }
}

/** Saves the direction that is picked, and otherwise shows the one that the server has. */
class DirectionChoice extends HTMLElement {
  static observedAttributes = ["data-chosen", "data-revision"];
  /** @type {Promise<boolean> | undefined} */
  #saving;

  constructor() {
    super();
    this.addEventListener("change", () => (this.#saving ??= this.#save()));
  }

  attributeChangedCallback() {
    if (!this.#saving) this.#show();
  }

  /** Approval waits for this, so that it builds what is picked. */
  get saving() {
    return this.#saving;
  }

  async #save() {
    const { route = "", revision } = this.dataset;
    /** @type {string | undefined} */
    let saved;
    // The arrow keys can move on while one is being saved.
    await attempt(this, async () => {
      for (let picked; (picked = this.#picked) !== saved; saved = picked) await call(route, { number: Number(picked) }, revision);
    });
    const isSaved = saved === this.#picked;
    if (!isSaved) this.#show();
    this.#saving = undefined;
    return isSaved;
  }

  get #picked() {
    return [...this.querySelectorAll("input")].find((radio) => radio.checked)?.value;
  }

  #show() {
    for (const radio of this.querySelectorAll("input")) radio.checked = radio.value === this.dataset.chosen;
  }
}

addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest(".question .options button");
  const choice = document.querySelector("direction-choice");
  if (!(button instanceof HTMLElement && choice instanceof DirectionChoice && choice.saving)) return;
  event.stopImmediatePropagation();
  void choice.saving.then((saved) => saved && button.click());
}, { capture: true });

customElements.define("first-screen", FirstScreen);
customElements.define("direction-choice", DirectionChoice);
