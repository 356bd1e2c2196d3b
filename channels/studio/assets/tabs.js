import { reasonOf, request } from "./api.js";
import { find, on, toast } from "./dom.js";
import { applyFragments } from "./morph.js";

/** The workspace's tabs. Each has an address of its own, and on a phone the chat is one of them. */
export class Tabs {
  #project = find("#project");
  #more = find("#more-tabs");
  #loading = new AbortController();

  constructor() {
    on("click", "a[data-tab]", (link, event) => {
      if (event.metaKey || event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      this.#more.togglePopover(false);
      const address = link.getAttribute("href") ?? "";
      if (address !== location.pathname + location.search) history.pushState(null, "", address);
      void this.#open();
    });
    on("change", "select[data-opens]", (select) => {
      history.pushState(null, "", /** @type {HTMLSelectElement} */ (select).value);
      void this.#open();
    });
    this.#more.addEventListener("beforetoggle", () => {
      const { bottom, left } = find("#more-tab").getBoundingClientRect();
      Object.assign(this.#more.style, { top: `${bottom}px`, left: `min(${left}px, 100% - 11rem)` });
    });
    addEventListener("popstate", () => this.#open());
    on("click", "#chat-tab", () => this.showChat());
    this.#setChat(this.#tab === this.#project.dataset.firstTab);
  }

  get #tab() {
    return location.pathname.split("/")[3] || (this.#project.dataset.firstTab ?? "");
  }

  showChat() {
    this.#setChat(true);
  }

  /** Brings the open panel up to date. */
  async refresh() {
    this.#loading.abort();
    if (this.#tab === "preview") return;
    const { signal } = (this.#loading = new AbortController());
    try {
      const response = await request(`/studio/projects/${this.#project.dataset.id}/panels/${this.#tab}${location.search}`, { signal });
      applyFragments(await response.text());
    } catch (error) {
      if (!signal.aborted) toast(reasonOf(error));
    }
  }

  /** @param {boolean} shown */
  #setChat(shown) {
    this.#project.classList.toggle("chatting", shown);
    find("#chat-tab").ariaCurrent = String(shown);
    const link = document.querySelector(`.tabs > [data-tab="${this.#tab}"]`) ?? find("#more-tab");
    (shown ? find("#chat-tab") : link).scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  async #open() {
    const panel = find("#panel");
    if (this.#project.dataset.tab !== this.#tab) panel.replaceChildren();
    this.#project.dataset.tab = this.#tab;
    this.#setChat(false);
    for (const link of document.querySelectorAll(".tabs a")) link.ariaCurrent = String(link.getAttribute("data-tab") === this.#tab);
    panel.ariaBusy = "true";
    await this.refresh();
    for (const option of panel.querySelectorAll("[data-opens] [selected]")) Object.assign(option, { selected: true });
    panel.ariaBusy = null;
  }
}
