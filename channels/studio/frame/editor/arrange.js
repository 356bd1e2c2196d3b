// Makes a site's sections and items stand as its outline says. Blocks are server components, so React never looks at them again.
/// <reference lib="es2024" />
import { firstWordsIn } from "./aim.js";
import { claim, drawField, fieldIn, inPart, isField, markPlaceholder, newGroup, newItem, newSection } from "./blocks.js";
import { remember } from "./describe.js";
import { OWN, own, pictureIn, runsIn, Spot } from "./spots.js";

/**
 * @typedef {import("./blocks.js").Section} Section
 * @typedef {import("./blocks.js").Item} Item
 * @typedef {{ element: Element, like?: Element, groups: Map<string, Element>, holder?: Element | null, links: Element[] }} Band
 */

const ITEMS = ".items > li";
const ELSEWHERE = new Map([["/name", "header .brand"], ["/logo", "header .brand"], ["/footer/tagline", ".tagline"], ["/footer/note", ".small-print"]]);

/** @type {Map<string, Band>} */
const bands = new Map();
/** @type {Map<string, Element>} */
const items = new Map();
/** @type {WeakMap<Element, string>} */
const targets = new WeakMap();
/** The real blocks, each with its kind as its id. @type {Document | undefined} */
let samples;

/**
 * @param {Section} section
 * @param {Element} element
 */
function addBand(section, element) {
  const first = element.querySelector(ITEMS);
  const links = [...document.querySelectorAll(`a:is([href="#${CSS.escape(section.id)}"], [href="/#${CSS.escape(section.id)}"])`)];
  /** @type {Band} */
  const band = { element, links, like: /** @type {Element | undefined} */ (first?.cloneNode(true)), groups: new Map(), holder: element.querySelector(".groups") };
  bands.set(section.target, band);
  targets.set(element, section.target);
  return band;
}

/** @param {Section} section */
function addNewBand(section) {
  const band = addBand(section, newSection(section, samples?.getElementById(section.kind)));
  band.element.querySelectorAll(ITEMS).forEach((li, i) => {
    items.set(`${section.target}/items/${i}`, claim(li, `${section.target}/items/${i}`));
    band.groups.set(li.closest(".groups > *")?.querySelector(".group-title")?.textContent ?? "", /** @type {Element} */ (li.closest(".groups > *")));
  });
  return band;
}

/** Takes note of the page as it was served. @param {Section[]} sections */
export function learn(sections) {
  if (bands.size > 0) return;
  for (const section of sections) {
    const element = document.getElementById(section.id);
    if (!element) continue;
    const band = addBand(section, element);
    for (const parent of [element.parentElement, band.holder, ...element.querySelectorAll(".items"), ...band.links.map((link) => navEntry(link)?.parentElement)]) remember(parent);
    element.querySelectorAll(ITEMS).forEach((li, i) => {
      const { target = "", group = "" } = section.items[i] ?? {};
      items.set(target, li);
      targets.set(li, target);
      band.groups.set(group, /** @type {Element} */ (li.parentElement?.parentElement));
    });
  }
}

/** @param {Document} blocks */
export function useSamples(blocks) {
  samples = blocks;
}

/** @param {string} target */
function forget(target) {
  bands.get(target)?.element.remove();
  bands.delete(target);
  for (const item of items.keys()) if (item.startsWith(`${target}/`)) items.delete(item);
}

/** @param {Element} link */
const navEntry = (link) => (link.matches("nav > :not(.button)") ? link : link.closest(".footer-links > li"));

/**
 * Puts elements in order, and moves none needlessly, since that would take the caret out of it.
 * @param {Element} parent
 * @param {Element[]} wanted
 * @param {Element | null} [end] what is to follow them
 */
function order(parent, wanted, end = null) {
  let next = end;
  for (const element of wanted.toReversed()) {
    if (element.parentElement !== parent || element.nextElementSibling !== next) parent.insertBefore(element, next);
    next = element;
  }
}

/** As the blocks choose it. @param {number} count */
const columnsFor = (count) => (count <= 4 ? count : (3 - (count % 3)) % 3 <= (4 - (count % 4)) % 4 ? 3 : 4);

/**
 * @param {Element} element
 * @param {Section | Item} part
 */
function drawAdditions(element, part) {
  for (const name of /** @type {const} */ (["heading", "title", "value", "detail", "text"])) {
    const [field, text = ""] = [fieldIn(element, name), Object(part)[name]];
    if (field ? field.closest(`[${OWN}]`) : text) drawField(element, part.target, name, text);
  }
}

/**
 * @param {Section} section
 * @param {Band} band
 */
function arrangeItems(section, band) {
  const allPlaceholders = section.items.length > 1 && section.items.every((item) => item.placeholder);
  markPlaceholder(band.element, section.placeholder || allPlaceholders);
  const byGroup = Map.groupBy(section.items, (item) => item.group ?? "");
  const renamed = [...band.groups].filter(([name]) => !byGroup.has(name)).map(([, element]) => element);
  const groups = [...byGroup].map(([name, members]) => {
    const lis = members.map((item) => {
      const li = items.get(item.target) ?? newItem(item, band.like);
      items.set(item.target, li);
      targets.set(li, item.target);
      drawAdditions(li, item);
      markPlaceholder(li, item.placeholder && !allPlaceholders);
      return li;
    });
    const group = band.groups.get(name) ?? renamed.find((old) => lis.some((li) => old.contains(li))) ?? newGroup(name);
    band.groups.set(name, group);
    return { group, lis };
  });
  if (groups.length === 0 && !band.holder) return;
  band.holder ??= (inPart(band.element, ".content, .hero-copy") ?? band.element).appendChild(own("div", "groups"));
  const wanted = new Set(groups.flatMap(({ group, lis }) => [group, ...lis]));
  for (const old of band.holder.querySelectorAll(`:scope > *, ${ITEMS}`)) if (!wanted.has(old)) old.remove();
  order(band.holder, groups.map(({ group }) => group));
  for (const { group, lis } of groups) {
    const list = /** @type {HTMLElement} */ (group.lastElementChild);
    list.dataset.columns = String(columnsFor(lis.length));
    order(list, lis);
  }
}

/** @param {Section[]} sections */
export function arrange(sections) {
  const main = document.querySelector("main");
  if (!main || bands.size === 0) return;
  const wanted = sections.map((section) => {
    const band = bands.get(section.target) ?? addNewBand(section);
    if (section.tone) band.element.setAttribute("data-tone", section.tone);
    else band.element.removeAttribute("data-tone");
    drawAdditions(band.element, section);
    arrangeItems(section, band);
    return band;
  });
  for (const [target, band] of bands) {
    const gone = !wanted.includes(band);
    for (const link of band.links) (navEntry(link) ?? link).toggleAttribute("data-eveable-gone", gone);
    if (gone && band.element.hasAttribute(OWN)) forget(target);
    else if (gone) band.element.remove();
  }
  order(main, wanted.map(({ element }) => element));
  const entries = wanted.flatMap(({ links }) => links.flatMap((link) => navEntry(link) ?? []));
  for (const [menu, inMenu] of Map.groupBy(entries, (entry) => entry.parentElement)) {
    if (menu) order(menu, inMenu, [...menu.children].find((other) => !inMenu.includes(other) && !other.hasAttribute("data-eveable-gone")));
  }
}

/** Takes the badge off the contact details that have been given. @param {string[]} given what they said when served */
export function settleFacts(given) {
  for (const badge of document.querySelectorAll(".facts .placeholder")) {
    const [run] = runsIn(badge.parentElement ?? badge);
    badge.toggleAttribute("data-eveable-gone", given.includes(run?.served ?? ""));
  }
}

/** The item, or else the section, that an element lies in. @param {Element} element */
export const partOf = (element) => targets.get(element.closest(`${ITEMS}, section`) ?? element) ?? "";

/**
 * Finds what a target names. A field that is missing is drawn empty, to be typed in.
 * @param {{ part: string, field?: string, text?: string }} where
 */
export function spotFor({ part, field = "", text = "" }) {
  const element = items.get(part) ?? bands.get(part)?.element;
  if (!element) {
    const selector = ELSEWHERE.get(part);
    return selector ? firstWordsIn(document.querySelector(selector)) : [...runsIn(document.body)].find((run) => run.served === text && run.box.width > 0);
  }
  if (field) for (const details of element.querySelectorAll(":scope > details, :scope > .wrap > details")) details.setAttribute("open", "");
  const image = field === "image" && inPart(element, "img");
  if (image) return pictureIn(image);
  if (!isField(field)) return new Spot("box", element);
  const found = fieldIn(element, field);
  return found ? [...runsIn(found)][0] : drawField(element, part, field, "");
}
