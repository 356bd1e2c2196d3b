// Draws what has been added to a site, in the markup of its blocks (starter/site/components).
import { own, OWN, pictureIn, runOf } from "./spots.js";

/**
 * @typedef {import("../../assets/editor-draft.js").Section} Section
 * @typedef {import("../../assets/editor-draft.js").Item} Item
 */

const NO_PICTURE = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-60 -60 144 144" fill="none" stroke="#888" stroke-width="1.2"><rect x="2" y="4" width="20" height="16" rx="2"/><path d="M2 17l6-6 5 5 3-3 6 5"/></svg>`,
)}`;

/** Each field of an item or a section: how it is found, and how it is drawn where it is missing. */
const FIELDS = {
  heading: { selector: "h1, h2", tag: "h2", className: "", into: ".intro" },
  eyebrow: { selector: ".eyebrow", tag: "p", className: "eyebrow", into: ".intro" },
  title: { selector: ".title", tag: "h3", className: "title", into: ".title-row" },
  value: { selector: ".value, .time bdi", tag: "bdi", className: "value", into: ".title-row, .price, .stack" },
  detail: { selector: ".detail", tag: "p", className: "detail", into: ".price, .stack" },
  text: { selector: ".prose, pre", tag: "p", className: "prose", into: ".intro, .stack" },
};

/** @param {string} name @returns {name is keyof typeof FIELDS} */
export const isField = (name) => Object.hasOwn(FIELDS, name);

/**
 * The first match that is the part's own, and not one of its items'.
 * @param {Element} part
 * @param {string} selector
 */
export const inPart = (part, selector) => [...part.querySelectorAll(selector)].find((found) => found.closest("li:not(.points > li), section") === part);

/**
 * @param {Element} part
 * @param {keyof typeof FIELDS} name
 */
export const fieldIn = (part, name) => inPart(part, FIELDS[name].selector);

/**
 * Makes a field say a text that the build does not have.
 * @param {Element} part
 * @param {string} target the part's
 * @param {keyof typeof FIELDS} name
 * @param {string} text
 */
export function drawField(part, target, name, text) {
  const { tag, className, into } = FIELDS[name];
  let field = fieldIn(part, name);
  if (!field) {
    field = own(/** @type {"p"} */ (tag), className);
    const holder = inPart(part, into) ?? part;
    holder.insertBefore(field, name === "eyebrow" ? holder.firstChild : holder.querySelector(":scope > :is(.placeholder, .points, .link)"));
  }
  const known = field.lastChild instanceof Text ? runOf(field.lastChild) : undefined;
  if (known?.made) return Object.assign(known, { served: text });
  const node = new Text(text);
  field.replaceChildren(node);
  return Object.assign(runOf(node), { made: `${target}/${name}` });
}

/**
 * Marks a part as added, and its picture too.
 * @param {Element} part
 * @param {string} target the part's
 */
export function claim(part, target) {
  part.toggleAttribute(OWN, true);
  const image = inPart(part, "img");
  const spot = image && pictureIn(image);
  if (spot) spot.made = `${target}/image`;
  return part;
}

/**
 * @param {Item} item
 * @param {Element} [like] another item of its section, as served
 */
export function newItem(item, like) {
  const element = like ? /** @type {Element} */ (like.cloneNode(true)) : own("li");
  element.removeAttribute("data-featured");
  if (!like) element.appendChild(own("div", "stack")).append(own("div", "title-row"));
  for (const extra of element.querySelectorAll(".mark, .monogram, .points, .link, .button, .placeholder")) extra.remove();
  for (const name of /** @type {const} */ (["value", "detail", "text"])) if (!item[name]) fieldIn(element, name)?.remove();
  for (const details of element.querySelectorAll("details")) details.open = true;
  for (const image of element.querySelectorAll("img")) {
    if (!item.picture) image.parentElement?.remove();
    else if (!image.src.startsWith("data:")) image.replaceWith(Object.assign(own("img"), { src: NO_PICTURE, alt: "" }));
  }
  return claim(element, item.target);
}

/**
 * @param {Section} section
 * @param {Element | null | undefined} sample the real block. Without it, the section is drawn plainly.
 */
export function newSection(section, sample) {
  const element = sample ? document.importNode(sample, true) : own("section", "band");
  element.id = section.id;
  if (!sample) element.appendChild(own("div", "wrap")).append(own("div", "intro"), own("div", "content"));
  if (!section.text) fieldIn(element, "text")?.remove();
  return claim(element, section.target);
}

/**
 * A list for items that have none.
 * @param {string} group
 */
export function newGroup(group) {
  const element = own("div");
  if (group) element.append(Object.assign(own("h3", "group-title"), { textContent: group }));
  element.append(own("ul", "items"));
  return element;
}

/**
 * @param {Element} part
 * @param {boolean} shown
 */
export function markPlaceholder(part, shown) {
  const badge = inPart(part, ":is(.intro, summary, .stack, li) > .placeholder");
  badge?.toggleAttribute("data-eveable-gone", !shown);
  if (badge || !shown) return;
  const textContent = document.querySelector("span.placeholder")?.textContent ?? "Placeholder";
  (inPart(part, ".intro, .stack") ?? part).append(Object.assign(own("span", "placeholder"), { textContent }));
}
