// Describes a spot as the build served it, which is how the server finds where it comes from.
import { hintIn, OWN, pictureIn, Run, runsIn, Spot } from "./spots.js";

const MAX_ANCESTORS = 40;
const MAX_AROUND = 12;
const MAX_AROUND_LENGTH = 300;
const MAX_TEXT = 50_000;

/** @type {WeakMap<Element, { parent: Element | null, index: number }>} */
const homes = new WeakMap();

/** @param {Element} element */
function homeOf(element) {
  const parent = element.parentElement;
  return homes.get(element) ?? { parent, index: Math.max(0, [...(parent?.children ?? [])].filter((child) => !child.hasAttribute(OWN)).indexOf(element)) };
}

/** Notes where an element's children stand, before they are moved. @param {Element | null | undefined} parent */
export function remember(parent) {
  [...(parent?.children ?? [])].forEach((child, index) => homes.has(child) || homes.set(child, { parent: parent ?? null, index }));
}

/** @param {Element} element */
const nodeOf = (element) => ({ tag: element.localName, id: element.getAttribute("id") ?? "", classes: [...element.classList], index: homeOf(element).index });

/** The page's other texts, outwards from a node. @param {Node} start */
function* outwards(start) {
  yield* runsIn(start);
  for (let node = start; node.parentNode && node !== document.body; node = node.parentNode) {
    let [before, after] = [node.previousSibling, node.nextSibling];
    for (; before || after; [before, after] = [before?.previousSibling ?? null, after?.nextSibling ?? null]) {
      if (before) yield* runsIn(before);
      if (after) yield* runsIn(after);
    }
  }
}

/**
 * @param {Spot} spot
 * @param {number} offset in its text
 */
export function describe(spot, offset = 0) {
  const ancestors = [];
  for (let at = homeOf(spot.element).parent; at && at !== document.documentElement && ancestors.length < MAX_ANCESTORS; at = homeOf(at).parent) {
    ancestors.push(nodeOf(at));
  }
  const around = new Set();
  for (const run of outwards(spot instanceof Run ? spot.nodes[0] : spot.element)) {
    if (run !== spot && !run.made && around.add(run).size === MAX_AROUND) break;
  }
  const text = spot.served.slice(0, MAX_TEXT);
  const content = { text: { text, offset }, picture: { picture: text }, placeholder: { text, attribute: "placeholder" }, drawing: {}, box: {} }[spot.kind];
  return { ...nodeOf(spot.element), ...content, path: location.pathname, ancestors, around: [...around].map((run) => run.served.slice(0, MAX_AROUND_LENGTH)) };
}

/** Describes an element by its picture or its first words. @param {Element} element */
export function describeElement(element) {
  const [words] = runsIn(element);
  return describe(hintIn(element) ?? words ?? pictureIn(element) ?? new Spot("box", element));
}
