// Moving, adding and removing a site's sections and items.
import { quoted } from "./editor-model.js";

/**
 * @typedef {import("./editor-model.js").Model} Model
 * @typedef {{ target: string }} Part
 */

/**
 * @param {Model} model
 * @param {string} target
 * @returns {Part[]}
 */
function siblingsOf(model, target) {
  const { section, item } = model.part(target) ?? {};
  return item && section ? section.items : model.outline.sections;
}

/**
 * @param {Model} model
 * @param {string} target
 */
export function nameOf(model, target) {
  const { section, item } = model.part(target) ?? {};
  return quoted(item?.title ?? section?.heading ?? "");
}

/**
 * The edit that puts a part next to another.
 * @param {import("./editor-draft.js").Edit} edit
 * @param {Part[]} siblings
 * @param {string} neighbour
 * @param {boolean} after
 */
function beside(edit, siblings, neighbour, after) {
  const others = siblings.map(({ target }) => target).filter((target) => target !== edit.target);
  return [{ ...edit, before: others[others.indexOf(neighbour) + Number(after)] }];
}

/**
 * @param {Model} model
 * @param {string} target
 * @param {string} neighbour
 * @param {boolean} after
 */
export function moveBeside(model, target, neighbour, after) {
  return model.change({ says: `Moved ${nameOf(model, target)}`, edits: beside({ op: "move", target }, siblingsOf(model, target), neighbour, after) });
}

/**
 * What can be done with a part, each as a function that gives the target to show afterwards.
 * @param {Model} model
 * @param {string} target
 * @returns {Record<string, (() => Promise<string>) | undefined>}
 */
export function actionsOn(model, target) {
  const { section, item } = model.part(target) ?? {};
  if (!section) return {};
  const siblings = siblingsOf(model, target);
  const at = siblings.findIndex((part) => part.target === target);
  /** @param {number} step */
  const move = (step) => {
    const other = siblings[at + step];
    return other && (() => moveBeside(model, target, other.target, step > 0).then(() => target));
  };
  const remove = () => model.change({ says: `Removed ${nameOf(model, target)}`, edits: [{ op: "remove", target }] }).then(() => "");
  const confirm = () => model.change({ says: `Kept ${nameOf(model, target)} as it is`, edits: [{ op: "confirm", target }] }).then(() => target);
  return {
    up: move(-1),
    down: move(1),
    add: section.takesItems ? () => addItem(model, section, item?.target) : undefined,
    remove: siblings.length > 1 || (item && !section.needsItems) ? remove : undefined,
    confirm: (item ?? section).placeholder ? confirm : undefined,
  };
}

/**
 * The first target that neither the version nor any change has used.
 * @param {Model} model
 * @param {(n: number) => string} numbered
 */
function unused(model, numbered) {
  const parts = [...(model.editable?.sections ?? []), ...model.outline.sections].flatMap((section) => [section, ...section.items]);
  const used = new Set([...parts, ...model.draft.all.flatMap((change) => change.edits)].map(({ target }) => target));
  let n = 0;
  while (used.has(numbered(n))) n++;
  return numbered(n);
}

/**
 * @param {Model} model
 * @param {import("./editor-draft.js").Section} section
 * @param {string} [after]
 */
async function addItem(model, section, after) {
  const edit = { op: "add", target: unused(model, (n) => `${section.target}/items/${n}`) };
  await model.change({ says: `Added an item to ${quoted(section.heading)}`, edits: after ? beside(edit, section.items, after, true) : [edit] });
  return edit.target;
}

/**
 * Adds a section after another, or else last but for the contact form.
 * @param {Model} model
 * @param {{ kind: string, label: string }} kind
 * @param {string} after
 */
export async function addSection(model, { kind, label }, after) {
  const { sections } = model.outline;
  const edit = { op: "add", kind, target: unused(model, (n) => `/sections/${kind}${n > 0 ? `-${n + 1}` : ""}`) };
  const last = sections[sections.length - 1];
  const edits = model.part(after) ? beside(edit, sections, after, true) : beside(edit, sections, last.target, last.kind !== "contact" || sections.length === 1);
  await model.change({ says: `Added a section: ${label}`, edits });
  return edit.target;
}
