// Finds the spot that the pointer or the keyboard means.
import { allSpots, drawingIn, hintIn, pictureIn, Run, runOf, runsIn, Spot } from "./spots.js";

const SLACK_PX = 4;
/** A click beside their words means the words. */
const WORDED = "a, button, summary, label, h1, h2, h3, h4, h5, h6, p, dd, dt, td, th, figcaption, .points > li";
const BOXES = ".band .items > li, section.band";
const OTHERS = "svg, canvas, video";

/** @param {Element} element */
const hidesWhatIsBehind = (element) => !/^rgba\(.*, 0(\.[0-3]\d*)?\)$|\/ 0(\.[0-3]\d*)?\)$/.test(getComputedStyle(element).backgroundColor);

/**
 * @param {Element} element
 * @param {{ x: number, y: number }} point
 */
function wordsAt(element, { x, y }) {
  const texts = [...element.childNodes].filter((node) => node instanceof Text && node.data.trim());
  return texts.flatMap((node) => [...runsIn(node)]).find((run) =>
    [...run.range.getClientRects()].some((box) => x >= box.left - SLACK_PX && x <= box.right + SLACK_PX && y >= box.top - SLACK_PX && y <= box.bottom + SLACK_PX),
  );
}

/** @param {Element | null | undefined} element */
export function firstWordsIn(element) {
  if (element) for (const run of runsIn(element)) if (run.box.width > 1) return run;
  return undefined;
}

/** @param {{ x: number, y: number }} point */
export function spotAt(point) {
  const stack = document.elementsFromPoint(point.x, point.y);
  const [top] = stack;
  if (top?.matches("span.placeholder")) {
    const holder = top.parentElement?.matches(".intro") ? top.parentElement.querySelector("h1, h2") : top.parentElement;
    return firstWordsIn(holder);
  }
  for (const element of stack) {
    const spot = wordsAt(element, point) ?? hintIn(element) ?? drawingIn(element) ?? pictureIn(element);
    if (spot) return spot;
    if (hidesWhatIsBehind(element)) break;
  }
  const box = top?.closest(BOXES) ?? top?.closest(OTHERS);
  return firstWordsIn(top?.closest(WORDED)) ?? (box ? new Spot("box", box) : undefined);
}

/** @param {{ x: number, y: number }} point */
export function caretAt({ x, y }) {
  const caret = document.caretPositionFromPoint?.(x, y);
  return caret ? { node: caret.offsetNode, offset: caret.offset } : undefined;
}

/**
 * Where in a spot's served text a point is.
 * @param {Spot} spot
 * @param {{ x: number, y: number }} [point]
 */
export function offsetAt(spot, point) {
  const caret = point && caretAt(point);
  return spot instanceof Run && caret?.node instanceof Text && runOf(caret.node) === spot ? spot.offsetOf(caret.node, caret.offset) : 0;
}

/** @param {Spot} spot */
const nodeOf = (spot) => (spot instanceof Run ? spot.nodes[0] : spot.element);

/**
 * The next or the previous spot in the page's order. From nowhere, it is the first in view.
 * @param {Spot | undefined} from
 * @param {number} step
 */
export function spotBeside(from, step) {
  const spots = allSpots().filter(({ box, element }) => box.width > 1 && box.bottom + scrollY > 0 && element.checkVisibility() && !element.closest(".visually-hidden, .sr-only, .skip"));
  spots.sort((a, b) => (nodeOf(a).compareDocumentPosition(nodeOf(b)) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  const at = spots.findIndex((spot) => spot === from || (from?.kind === "box" && from.element.contains(spot.element)));
  if (at >= 0) return spots.at((at + step) % spots.length);
  return spots.find(({ box, element }) => box.top >= 0 && (scrollY === 0 || !element.closest("header"))) ?? spots[0];
}
