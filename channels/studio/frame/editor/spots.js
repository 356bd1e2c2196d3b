// A spot is something of the page that can be chosen. It remembers what the build served, and shows an edit in its place.

/** Marks what the editor has put into the page. */
export const OWN = "data-eveable";

/** An app's patterns and its brand's icon, and a site's icons and initials. A picture can take their place. */
const DRAWINGS = "[data-slot=picture] > svg, header a > span > svg:only-child, .band .mark > svg, .band .monogram";
const HOLDERS = "[data-slot=picture], .mark, .monogram, a";
const NOT_WORDS = "script, style, noscript, textarea, select, eveable-text, span.placeholder, .band .monogram";

/**
 * @typedef {{ target?: string, logo?: string, start: number, end: number }} Place
 * @typedef {{ url?: string, removed?: boolean }} Picture
 * @typedef {{ texts: Map<string, string>, pictures: Map<string, Picture>, art: Map<string, string> }} Edits
 */

export class Spot {
  /** Where the studio has found its parts to come from. @type {Place[]} */
  places = [];
  /** The target of something that was added, which the build knows nothing of. */
  made = "";
  /** The old words that it has been looked up for. */
  asked = new Set();

  /**
   * @param {"text" | "picture" | "placeholder" | "drawing" | "box"} kind
   * @param {Element} element
   */
  constructor(kind, element, served = "") {
    this.kind = kind;
    this.element = element;
    this.served = served;
  }

  /** @param {Place} place */
  learn(place) {
    this.places = [...this.places.filter(({ start }) => start !== place.start), place].sort((a, b) => a.start - b.start);
  }

  get target() {
    return this.made || (this.places[0]?.target ?? "");
  }

  get box() {
    return this.element.getBoundingClientRect();
  }

  /** @param {Edits} edits */
  paint(edits) {
    if (this.kind === "placeholder") this.element.setAttribute("placeholder", edits.texts.get(this.target) ?? this.served);
  }
}

/** Adjacent text nodes. Only their values are ever changed, since React holds on to the nodes. */
export class Run extends Spot {
  /** Stands in for the nodes while the user types. @type {Element | undefined} */
  standIn;
  #parts;
  #written;

  /** @param {Text[]} nodes */
  constructor(nodes) {
    const parts = nodes.map((node) => node.data);
    super("text", /** @type {Element} */ (nodes[0].parentElement), parts.join(""));
    this.nodes = nodes;
    this.#parts = parts;
    this.#written = [...parts];
  }

  get range() {
    const range = new Range();
    range.setStartBefore(this.standIn ?? this.nodes[0]);
    range.setEndAfter(this.nodes[this.nodes.length - 1]);
    return range;
  }

  get box() {
    return this.nodes.every((node) => node.isConnected) ? this.range.getBoundingClientRect() : new DOMRect();
  }

  /** Whether the app has left these nodes as they were. @param {Text[]} nodes */
  is(nodes) {
    return nodes.length === this.nodes.length && nodes.every((node, i) => node === this.nodes[i] && node.data === this.#written[i]);
  }

  /**
   * Where a place in one of the nodes lies in what was served.
   * @param {Node} node
   * @param {number} offset
   */
  offsetOf(node, offset) {
    const at = this.nodes.indexOf(/** @type {Text} */ (node));
    return at < 0 ? 0 : this.#parts.slice(0, at).join("").length + Math.max(0, Math.min(offset, this.#parts[at].length - 1));
  }

  /**
   * A stretch of what was served, as the edits leave it.
   * @param {number} from
   * @param {number} to
   * @param {Map<string, string>} texts
   */
  between(from, to, texts) {
    let [shown, at] = ["", from];
    for (const { target = "", start, end } of this.places) {
      if (!texts.has(target) || start >= to || end <= at) continue;
      shown += this.served.slice(at, Math.max(at, start)) + (start >= from ? texts.get(target) : "");
      at = Math.min(end, to);
    }
    return shown + this.served.slice(at, to);
  }

  /** @param {Edits} edits */
  paint({ texts, pictures }) {
    let at = 0;
    this.#write((part) => {
      if (this.standIn) return "";
      return this.made ? (texts.get(this.made) ?? this.served) : this.between(at, (at += part.length), texts);
    });
    const logo = this.places.find((place) => place.logo)?.logo;
    const brand = logo && this.element.closest("header a");
    if (!logo || !brand) return;
    const built = brand.querySelector(`img:not([${OWN}])`);
    if (built) pictureIn(built)?.learn({ target: logo, start: 0, end: 0 });
    else standIn(brand, pictures.get(logo)?.url);
  }

  /** Puts back whatever the app has not written over. */
  retire() {
    this.places = [];
    this.#write((part) => part);
  }

  /** @param {(served: string) => string} valueOf */
  #write(valueOf) {
    this.nodes.forEach((node, i) => {
      const value = valueOf(this.#parts[i]);
      if (node.data === this.#written[i] && node.data !== value) this.#written[i] = node.data = value;
    });
  }
}

class Drawing extends Spot {
  /** @param {Edits} edits */
  paint({ pictures }) {
    if (this.target) standIn(this.element.closest(HOLDERS), pictures.get(this.target)?.url);
  }

  get box() {
    return (this.element.closest(HOLDERS) ?? this.element).getBoundingClientRect();
  }
}

/**
 * Shows a picture where the build has none.
 * @param {Element | null} holder
 * @param {string} [url]
 */
function standIn(holder, url) {
  const shown = holder?.querySelector(":scope > [data-eveable-stand-in]");
  if (shown?.getAttribute("src") === url) return;
  shown?.remove();
  if (!url) return;
  const image = Object.assign(own("img"), { src: url, alt: "" });
  image.toggleAttribute("data-eveable-stand-in", true);
  holder?.prepend(image);
}

class Image extends Spot {
  #attributes;
  /** @type {string | undefined} */
  #shown;

  /**
   * @param {HTMLElement} element
   * @param {string} address
   */
  constructor(element, address) {
    super("picture", element, address);
    this.#attributes = new Map(["src", "srcset", "style"].map((name) => [name, element.getAttribute(name)]));
  }

  /** @param {string} address */
  is(address) {
    return address === (this.#shown || this.served);
  }

  /** @param {Edits} edits */
  paint({ pictures, art }) {
    const element = /** @type {HTMLElement} */ (this.element);
    const { url = art.get(this.served), removed = false } = pictures.get(this.target) ?? {};
    element.toggleAttribute("data-eveable-gone", removed);
    if (url === this.#shown) return;
    this.#shown = url;
    if (!url) {
      for (const [name, value] of this.#attributes) element[value === null ? "removeAttribute" : "setAttribute"](name, value ?? "");
    } else if (element instanceof HTMLImageElement) {
      element.removeAttribute("srcset");
      element.src = url;
    } else element.style.backgroundImage = `url("${url}")`;
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 */
export function own(tag, className = "") {
  const element = document.createElement(tag);
  element.toggleAttribute(OWN, true);
  if (className) element.className = className;
  return element;
}

/** @type {WeakMap<Node, Run>} */
const runs = new WeakMap();
/** @type {WeakMap<Element, Image>} */
const images = new WeakMap();
/** @type {WeakMap<Element, Spot>} */
const hints = new WeakMap();
/** @type {WeakMap<Element, Drawing>} */
const drawings = new WeakMap();

/** React puts comments between the parts of one text. @param {Node | null} node */
const joins = (node) => node instanceof Text || node instanceof Comment;

/** The run that a text node is part of. @param {Text} text */
export function runOf(text) {
  /** @type {Node} */
  let first = text;
  while (first.previousSibling && joins(first.previousSibling)) first = first.previousSibling;
  const nodes = [];
  for (let node = /** @type {Node | null} */ (first); node && joins(node); node = node.nextSibling) if (node instanceof Text) nodes.push(node);
  const known = runs.get(nodes[0]);
  if (known?.is(nodes)) return known;
  known?.retire();
  const run = new Run(nodes);
  runs.set(nodes[0], run);
  return run;
}

/** The runs that say something, in the page's order. @param {Node} root */
export function* runsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  /** @type {Run | undefined} */
  let last;
  for (let node = root instanceof Text ? root : walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (last?.nodes.includes(node) || node.parentElement?.closest(NOT_WORDS)) continue;
    last = runOf(node);
    if (last.made || last.served.trim()) yield last;
  }
}

/** An element's picture: an img's own, or its background. @param {Element} element */
export function pictureIn(element) {
  if (!(element instanceof HTMLElement) || element.hasAttribute("data-eveable-stand-in")) return undefined;
  const address = element instanceof HTMLImageElement ? element.getAttribute("src") : backgroundOf(element);
  if (!address) return undefined;
  if (!images.get(element)?.is(address)) images.set(element, new Image(element, address));
  return images.get(element);
}

/** @param {Element} element */
function backgroundOf(element) {
  const address = /url\("(.+?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1];
  if (address?.startsWith("data:") && !images.has(element)) return undefined;
  return address?.startsWith(`${location.origin}/`) ? address.slice(location.origin.length) : address;
}

/** The words that an empty field shows. @param {Element} element */
export function hintIn(element) {
  const hint = element.getAttribute("placeholder");
  if (hint && !hints.has(element)) hints.set(element, new Spot("placeholder", element, hint));
  return hints.get(element);
}

/** @param {Element} element */
export function drawingIn(element) {
  const drawing = element.matches(DRAWINGS) ? element : element.matches("[data-slot=picture], .mark, span") && element.querySelector(":scope > svg");
  if (!drawing || !drawing.matches(DRAWINGS)) return undefined;
  if (!drawings.has(drawing)) drawings.set(drawing, new Drawing("drawing", drawing, "eveable:drawing"));
  return drawings.get(drawing);
}

/** Every spot of the page, but for backgrounds that a style sheet sets. */
export function allSpots() {
  const others = [...document.body.querySelectorAll(`img, [style*='url('], [placeholder], ${DRAWINGS}`)].map((one) => hintIn(one) ?? drawingIn(one) ?? pictureIn(one));
  return [...runsIn(document.body), ...others.filter((spot) => spot !== undefined)];
}
