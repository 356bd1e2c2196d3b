// Random editing, saving and reloading, against a plain map of what the person should see. It needs no browser.
import assert from "node:assert/strict";
import { Draft } from "../assets/code-draft.js";

/** @typedef {Map<string, string>} Files */

const NAMES = ["a", "b", "c", "d"];
let seed = 19;
/** @template T @param {T[]} choices */
const pick = (choices) => /** @type {T} */ (choices[(seed = (seed * 48271) % 2147483647) % choices.length]);

/** What the server makes of edits. With no turn in between, each must have been typed over what the version has. @param {Files} version @param {Draft["edits"]} edits */
function applied(version, edits, saving = false) {
  const files = new Map(version);
  for (const [path, { text, was, from = path, deleted }] of edits) {
    if (saving && was !== undefined && version.has(from)) assert.equal(was, version.get(from), `${path} would be merged with itself`);
    if (deleted) files.delete(path);
    else files.set(path, text ?? version.get(from) ?? "lost");
  }
  return files;
}

for (let round = 0; round < 3000; round++) {
  const kept = new Map();
  const shelf = { getItem: kept.get.bind(kept), setItem: kept.set.bind(kept), removeItem: kept.delete.bind(kept) };
  let draft = new Draft("key", shelf);
  let version = new Map([["a", "1"], ["b", "2"]]);
  let shown = new Map(version);
  const steps = [];
  for (let step = 0; step < 14; step++) {
    const [action, path, other, text] = [pick(["type", "type", "rename", "delete", "save", "settle", "drop", "reload", "discard"]), pick(NAMES), pick(NAMES), pick(["1", "2", "3"])];
    const before = shown.get(path);
    steps.push([action, path, other, text].join(" "));
    if (action === "type") {
      if (before === undefined) draft.accept(draft.created(path));
      draft.type(path, text, before ?? "");
      shown.set(path, text);
    } else if (action === "rename" && before !== undefined && !shown.has(other)) {
      draft.accept(draft.renamed(path, other));
      shown.set(other, before).delete(path);
    } else if (action === "delete" && shown.delete(path)) draft.accept(draft.deleted(path));
    else if (action === "save" && !draft.sent) draft.markSent("input", new Map(draft.edits));
    else if (action === "settle" && draft.sent) {
      version = applied(version, draft.sent.edits, true);
      draft.settle(true);
    } else if (action === "drop") draft.settle(false);
    else if (action === "reload") draft = new Draft("key", shelf);
    else if (action === "discard") {
      draft.discard(path);
      assert.equal(draft.isUnsaved(path), false);
      shown = applied(version, draft.edits);
    }
    draft.prune((name) => version.has(name));
    assert.deepEqual(applied(version, draft.edits), shown, steps.join(", "));
  }
}
