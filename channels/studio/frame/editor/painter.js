// Keeps the studio's unsaved changes on the page, also on what the app draws later.
import { arrange, learn, settleFacts, useSamples } from "./arrange.js";
import { allSpots, OWN } from "./spots.js";

const MAX_LOOKUPS = 40;
const SWEEP_DELAY_MS = 50;
const HYDRATION_MS = 3000;

const STYLES = `
[data-eveable-gone], a > [data-eveable-stand-in] ~ span:has(> svg:only-child), :is(p, bdi)[${OWN}]:empty { display: none !important }
:is(.mark, .monogram):has(> [data-eveable-stand-in]) { position: relative; overflow: hidden }
:not(a) > [data-eveable-stand-in] { position: absolute; z-index: 1; inset: 0; width: 100%; height: 100%; object-fit: cover }
a > [data-eveable-stand-in] { flex: none; width: auto; max-width: 8rem; height: 2.4rem; object-fit: contain }
eveable-field { outline: none !important; white-space: pre-wrap; cursor: text; user-select: text; -webkit-user-select: text }
eveable-field:empty { display: inline-block; min-width: 3em; min-height: 1lh; vertical-align: bottom }
eveable-field::selection { background: #5b4ee655; color: inherit }`;

/**
 * @typedef {import("./spots.js").Spot} Spot
 * @typedef {import("./blocks.js").Section} Section
 * @typedef {object} Changes Whatever is left out stays as it is.
 * @property {[string, string][]} [texts]
 * @property {[string, import("./spots.js").Picture][]} [pictures]
 * @property {string[]} [sought] the words and pictures that the edits replace
 * @property {{ css: string, art: Record<string, string> }} [look]
 * @property {{ served: Section[], sections: Section[], given: string[] }} [outline]
 * @property {string} [samples] a page with a block of each kind
 */

const started = performance.now();

/** React fails on a page that was changed before it took over. @param {Element} element */
const isHydrated = (element) =>
  !("__next_f" in window) || performance.now() > started + HYDRATION_MS || Object.keys(element).some((key) => key.startsWith("__reactFiber"));

export async function hydration() {
  while (!isHydrated(document.body)) await new Promise((resolve) => setTimeout(resolve, SWEEP_DELAY_MS));
}

export class Painter {
  /** @type {import("./spots.js").Edits} */
  edits = { texts: new Map(), pictures: new Map(), art: new Map() };
  /** @type {string[]} */
  #sought = [];
  /** @type {Set<Spot>} */
  #spots = new Set();
  #sheets = { blocks: new CSSStyleSheet(), look: new CSSStyleSheet(), ours: new CSSStyleSheet() };
  #timer = 0;
  #locate;
  #observer = new MutationObserver((records) => {
    if (records.some(({ target }) => !target.parentElement?.closest("eveable-text"))) this.#sweepSoon();
  });

  /** @param {(spot: Spot, offset: number) => Promise<unknown>} locate */
  constructor(locate) {
    this.#locate = locate;
    this.#sheets.ours.replaceSync(STYLES);
    document.adoptedStyleSheets.push(...Object.values(this.#sheets));
    this.#observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["src"] });
  }

  /** Resolves once all of it is on the page. @param {Changes} changes */
  async show({ texts, pictures, sought, look, outline, samples }) {
    if (texts) this.edits.texts = new Map(texts);
    if (pictures) this.edits.pictures = new Map(pictures);
    if (look) {
      this.#sheets.look.replaceSync(look.css);
      this.edits.art = new Map(Object.entries(look.art));
    }
    if (samples) {
      const blocks = new DOMParser().parseFromString(samples, "text/html");
      this.#sheets.blocks.replaceSync(blocks.querySelector("style")?.textContent ?? "");
      useSamples(blocks);
    }
    if (outline) {
      learn(outline.served);
      arrange(outline.sections);
      settleFacts(outline.given);
    }
    const isNews = sought?.some((words) => !this.#sought.includes(words));
    this.#sought = sought ?? this.#sought;
    if (isNews || pictures || look || outline) await this.#sweep();
    else this.paint();
  }

  /** @param {Spot[]} more to keep up to date from now on */
  paint(...more) {
    if (this.#observer.takeRecords().length > 0) this.#sweepSoon();
    for (const spot of more) this.#spots.add(spot);
    for (const spot of this.#spots) {
      if (spot.element.isConnected || spot.element.closest(".band, li")) spot.paint(this.edits);
      else this.#spots.delete(spot);
    }
    this.#observer.takeRecords();
  }

  #sweepSoon() {
    if (this.#sought.length > 0) this.#timer ||= window.setTimeout(() => this.#sweep(), SWEEP_DELAY_MS);
  }

  /** Equal words need not be the same words, so the server is asked about each spot that has the old ones. */
  async #sweep() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const spots = allSpots();
    for (const spot of spots) if (spot.made || spot.kind === "picture" || spot.places.length > 0) this.#spots.add(spot);
    this.paint();
    const open = spots.flatMap((spot) => this.#sought.filter((words) => !spot.made && !spot.asked.has(words) && spot.served.includes(words)).map((words) => ({ spot, words })));
    const ready = open.filter(({ spot }) => isHydrated(spot.element));
    if (ready.length < open.length) this.#sweepSoon();
    const due = ready.sort((a, b) => a.spot.served.length - a.words.length - (b.spot.served.length - b.words.length)).slice(0, MAX_LOOKUPS);
    for (const { spot, words } of due) spot.asked.add(words);
    for (const { spot, words } of due) {
      await this.#locate(spot, spot.served.indexOf(words));
      this.paint(spot);
    }
    // A brand's words may have led to its logo.
    if (due.length > 0) this.paint();
  }
}
