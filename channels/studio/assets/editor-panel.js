import { find, on } from "./dom.js";
import { countPlaceholders, DetailsPage } from "./editor-details.js";
import { SectionsPage } from "./editor-sections.js";
import { ThemePage } from "./editor-theme.js";

const TITLES = new Map(Object.entries({ theme: "Theme", sections: "Sections", details: "Details", changes: "Unsaved changes" }));

/** The panel that takes the chat's place, and the toolbar's buttons that open its pages. */
export class Panel {
  #panel = find("#editor-panel");
  #shown = "";
  #model;
  theme;
  sections;
  details;

  /**
   * @param {import("./editor-model.js").Model} model
   * @param {import("./editor-mirror.js").Mirror} mirror
   */
  constructor(model, mirror) {
    this.#model = model;
    this.theme = new ThemePage(model);
    this.sections = new SectionsPage(model, mirror);
    this.details = new DetailsPage(model, mirror);
    on("click", "[data-panel]", ({ dataset: { panel = "" } }) => this.show(panel === this.#shown ? "" : panel));
    const close = () => {
      find(`[data-panel=${this.#shown}]`).focus();
      this.show("");
    };
    on("click", "#editor-panel [data-part=close]", close);
    on("keydown", "#editor-panel", (_, { key, isComposing }) => key === "Escape" && !isComposing && close());
  }

  /**
   * @param {string} page or "" to give the chat its place back
   * @param {string} why the reply that led here, which the panel covers
   */
  show(page, why = "") {
    this.#shown = page;
    if (page === "sections") void this.#model.fetchSamples();
    Object.assign(find("[data-part=why]", { within: this.#panel }), { textContent: why, hidden: !why });
    this.render();
    if (page) find("h2", { within: this.#panel }).focus();
    find(".scroller", { within: this.#panel }).scrollTop = 0;
  }

  render() {
    const { editable, outline, draft } = this.#model;
    const { unsaved } = draft;
    const isSite = editable?.kind === "site";
    const offered = { theme: editable?.theme !== undefined, sections: isSite, details: isSite, changes: unsaved.length > 0 };
    if (!Object(offered)[this.#shown]) this.#shown = "";
    for (const [name, isOffered] of Object.entries(offered)) {
      Object.assign(find(`[data-panel=${name}]`), { hidden: !isOffered, ariaExpanded: String(name === this.#shown) });
      find(`#editor-${name}`).hidden = name !== this.#shown;
    }
    const open = countPlaceholders(outline);
    const badge = find("[data-panel=details] .badge");
    badge.hidden = open === 0;
    find("span", { within: badge }).textContent = String(open);
    find("[data-panel=changes]").textContent = `${unsaved.length} ${unsaved.length === 1 ? "change" : "changes"}`;
    this.#panel.hidden = !this.#shown;
    find("h2", { within: this.#panel }).textContent = TITLES.get(this.#shown) ?? "";
    if (this.#shown === "changes") {
      find("#editor-changes").replaceChildren(...unsaved.map(({ says }) => Object.assign(document.createElement("li"), { textContent: says, dir: "auto" })));
    } else if (this.#shown === "theme" || this.#shown === "sections" || this.#shown === "details") this[this.#shown].render();
  }
}
