// Editing on the page, inside the preview's frame. The studio keeps the changes: this shows them, and says what the user does.
import { offsetAt, spotAt, spotBeside } from "./aim.js";
import { partOf, spotFor } from "./arrange.js";
import { describe } from "./describe.js";
import { hydration, Painter } from "./painter.js";
import { OWN, Run } from "./spots.js";
import { Typing } from "./typing.js";

const POINTER_EVENTS = ["click", "auxclick", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "dragstart", "submit"];
const STEPS = new Map([["ArrowDown", 1], ["ArrowRight", 1], ["ArrowUp", -1], ["ArrowLeft", -1]]);
const MARGIN_PX = 4;
const HEADER_PX = 140;

/**
 * @typedef {import("./spots.js").Spot} Spot
 * @typedef {import("./typing.js").Typable} Typable
 * @typedef {{ tell: (message: object) => void, summarise: (element: Element) => object }} Picker
 */

/** @type {Picker} */
let picker;
/** @type {Painter} */
let painter;
let editing = false;
/** @type {Spot | undefined} */
let pointed;
/** @type {Spot | undefined} */
let chosen;
/** @type {Typing | undefined} */
let typing;
/** @type {Map<number, (place: Typable) => void>} */
const answers = new Map();
let asked = 0;
let painting = Promise.resolve();
let lastBox = "";

/** @param {string} is */
const say = (is, facts = {}) => picker.tell({ type: "eveable:edit", is, ...facts });

/** @param {string} look */
function outline(look) {
  const element = document.createElement("eveable-outline");
  element.style.cssText = `position:fixed;z-index:2147483647;pointer-events:none;box-sizing:border-box;border-radius:5px;${look}`;
  /** @param {Spot} [spot] */
  return (spot) => {
    const { left, top, width, height } = spot?.box ?? new DOMRect();
    if (!spot || width + height === 0) return element.remove();
    const margin = spot.kind === "text" ? MARGIN_PX : -1;
    Object.assign(element.style, { left: `${left - margin}px`, top: `${top - margin}px`, width: `${width + 2 * margin}px`, height: `${height + 2 * margin}px` });
    if (!element.isConnected) document.documentElement.append(element);
  };
}

const markPointed = outline("border:1.5px dashed #5b4ee6;box-shadow:0 0 0 1px #fff8");
const markChosen = outline("border:2px solid #5b4ee6;box-shadow:0 0 0 2px #fffa");
const cursors = new CSSStyleSheet();

/** Follows the page through scrolling, typing and the app's own movement. */
function track() {
  markPointed(pointed === chosen ? undefined : pointed);
  markChosen(chosen);
  const box = chosen?.box.toJSON();
  if (box && JSON.stringify(box) !== lastBox) say("moved", { box });
  lastBox = JSON.stringify(box);
  if (editing) requestAnimationFrame(track);
}

/** @param {Spot} [spot] */
function point(spot) {
  if (spot?.kind !== pointed?.kind || !spot) {
    const cursor = !spot || spot.kind === "box" ? "default" : spot.kind === "text" ? "text" : "pointer";
    cursors.replaceSync(editing ? `* { cursor: ${cursor} !important } :disabled { pointer-events: auto !important } eveable-field { cursor: text !important }` : "");
  }
  pointed = spot;
}

/**
 * Asks the studio where a spot comes from.
 * @param {Spot} spot
 * @param {number} offset
 * @param {object} [choice] is set if the user chose the spot
 */
async function locate(spot, offset, choice) {
  const answer = new Promise((resolve) => answers.set(++asked, resolve));
  say("locate", { ask: asked, element: describe(spot, offset), choice });
  const place = /** @type {Typable} */ (await answer);
  if (!spot.made && (place.target || place.logo)) spot.learn(place);
  return place;
}

/**
 * @param {Spot | undefined} spot
 * @param {{ x: number, y: number }} [at]
 */
async function choose(spot, at, types = true) {
  typing?.end("kept");
  chosen = spot;
  if (!spot) return say("released");
  pointed = spot;
  const { element, kind, made } = spot;
  const inPlace = spot instanceof Run && !element.closest(":disabled, svg");
  const link = element.closest("a");
  const place = await locate(spot, offsetAt(spot, at), {
    kind, made, inPlace, served: spot.served, part: partOf(element), added: element.closest(`[${OWN}]`) !== null, box: spot.box.toJSON(), about: picker.summarise(element),
    leads: link?.origin === location.origin && link.pathname !== location.pathname,
  });
  painter.paint(spot);
  if (chosen !== spot || typing || !(spot instanceof Run && inPlace && types && place.target)) return;
  const { texts } = painter.edits;
  const { target } = place;
  const onText = (/** @type {string} */ text) => {
    painter.edits.texts.set(target, text);
    say("typed", { text });
  };
  typing = new Typing(spot, made ? { ...place, start: 0, end: Infinity } : place, texts, onText, (how) => {
    typing = undefined;
    painter.paint();
    say("finished", { how });
  });
  painter.paint();
  typing.focus(place.replaces, at);
}

/** @param {Spot} spot */
function scrollTo(spot) {
  const { top, bottom, height } = spot.element.getBoundingClientRect();
  if (spot.element.closest("header") || (top >= HEADER_PX && bottom <= innerHeight)) return;
  spot.element.scrollIntoView({ block: height > innerHeight / 2 ? "start" : "center", behavior: "instant" });
}

/** @param {Event} event */
function onPointer(event) {
  if (!editing) return;
  event.stopImmediatePropagation();
  const inField = event.target instanceof Node && typing?.field.contains(event.target);
  if (!inField || ["click", "auxclick", "dragstart"].includes(event.type)) event.preventDefault();
  if (inField || !(event instanceof MouseEvent && event.target instanceof Element)) return;
  // A disabled button gets no click.
  if (event.type !== (event.target.closest(":disabled") ? "pointerup" : "click")) return;
  typing?.end("kept");
  const at = { x: event.clientX, y: event.clientY };
  const spot = spotAt(at);
  const details = event.target.closest("summary")?.parentElement;
  details?.toggleAttribute("open", spot?.kind === "text" || !details.hasAttribute("open"));
  focus();
  void choose(spot, at);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!editing) return;
  event.stopImmediatePropagation();
  const [step, key] = [STEPS.get(event.key), event.key.toLowerCase()];
  if (event.key === "Tab") {
    typing?.end("kept");
    say("left", { back: event.shiftKey });
  } else if (typing) return typing.press(event);
  else if (step) {
    const next = spotBeside(pointed ?? chosen, step);
    void choose(undefined);
    point(next);
    if (next) scrollTo(next);
    say("pointed", { text: next?.kind === "picture" || next?.kind === "drawing" ? `Picture ${next.element.getAttribute("alt") ?? ""}` : next?.element.textContent || next?.served });
  } else if (event.key === "Enter") void choose(pointed ?? chosen);
  else if (event.key === "Escape" && chosen) void choose(undefined);
  else if (event.key === "Escape") say("closed");
  else if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) say(event.shiftKey || key === "y" ? "redo" : "undo");
  else return;
  event.preventDefault();
}

/** @param {boolean} on */
function setEditing(on) {
  if (on === editing) return;
  editing = on;
  document.documentElement.toggleAttribute("data-eveable-editing", on);
  typing?.end("kept");
  chosen = undefined;
  point(undefined);
  track();
}

/** @type {Record<string, (message: any) => unknown>} */
const orders = {
  mode: ({ on }) => setEditing(on),
  show({ changes, number }) {
    painting = Promise.all([painting, painter.show(changes)]).then(() => say("painted", { number }));
  },
  placed({ ask, place }) {
    answers.get(ask)?.(place);
    answers.delete(ask);
  },
  reveal({ where, act }) {
    const spot = spotFor(where);
    if (!spot) return;
    // An empty field is out of sight until it is typed in.
    scrollTo(spot.served ? spot : (spotFor({ part: where.part }) ?? spot));
    if (act) return choose(spot, undefined, act === "type");
    void choose(undefined);
    point(spot);
  },
  font: ({ family, bytes }) => document.fonts.add(new FontFace(family, bytes, { weight: "100 900" })),
  keepInView: () => chosen && scrollTo(chosen),
  release() {
    typing?.end("kept");
    chosen = undefined;
  },
  follow() {
    const link = chosen?.element.closest("a");
    void choose(undefined);
    editing = false;
    link?.click();
    editing = true;
  },
};

/**
 * @param {Picker} from
 * @returns {Promise<(message: { do: string }) => unknown>} takes the studio's messages
 */
export async function start(from) {
  picker = from;
  await hydration();
  painter = new Painter(locate);
  document.adoptedStyleSheets.push(cursors);
  for (const name of POINTER_EVENTS) addEventListener(name, onPointer, true);
  addEventListener("keydown", onKey, true);
  addEventListener("keyup", (event) => typing && event.key === " " && event.preventDefault(), true);
  addEventListener("pointermove", (event) => {
    if (editing) point(event.target === typing?.field ? chosen : spotAt({ x: event.clientX, y: event.clientY }));
  }, true);
  document.documentElement.addEventListener("pointerleave", () => editing && point(undefined));
  return (message) => void orders[message.do]?.(message);
}
