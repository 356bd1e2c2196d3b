// The Files tab's editor. There is one for the page, which each new rendering of the tab takes over.
import { ask, attempt } from "./actions.js";
import { reasonOf, sentence, SignedOut, signInLink } from "./api.js";
import { addressOf, fill, Lists } from "./code-lists.js";
import { Code } from "./code-project.js";
import { search } from "./code-search.js";
import { TextArea } from "./code-text.js";
import { TypeCheck } from "./code-types.js";
import { find, on } from "./dom.js";

const FIRST_FILE = "app/page.tsx";
const SEARCH_PAUSE_MS = 150;

const body = find("#code");
/** @param {string} name */
const part = (name) => find(`#code-${name}`, { within: body });
const query = find("#code-query", { within: body, as: HTMLInputElement });
const saveButton = find("#code-save", { within: body, as: HTMLButtonElement });
const naming = find("dialog", { within: body, as: HTMLDialogElement });
const pathField = find("input", { within: naming, as: HTMLInputElement });

const editable = !document.querySelector('[data-role="viewer"]');
const code = new Code(find("#project").dataset.id ?? "", editable);
const { draft } = code;
const lists = new Lists(code, find("template", { within: body, as: HTMLTemplateElement }));
const types = new TypeCheck(code, showProblems);
const area = new TextArea(part("text"), (path, text, before) => {
  draft.type(path, text, before);
  code.tell();
});

/** @type {DOMStringMap} what the server says of the newest version */
let newest = {};
let current = FIRST_FILE;
/** The address that was last followed, so that a new rendering does not move the cursor back to it. */
let followed = "";
/** @type {{ line: number, column: number, length: number, focus: boolean } | undefined} where to go once the file has loaded */
let target;
/** @type {unknown} why the last request failed */
let trouble;

/** @param {HTMLElement} tab */
export function showIn(tab) {
  newest = { ...tab.dataset };
  if (!tab.contains(body)) {
    find("#code", { within: tab }).replaceWith(body);
    area.restoreScroll();
  }
  follow();
  if (Number(newest.version) > code.version) code.sync().catch(complain);
}

/** @param {unknown} error */
function complain(error) {
  trouble = error;
  showNote();
}

/** Opens what the address names, or else has it name what is open. */
function follow() {
  const named = new URLSearchParams(location.search);
  if (!named.get("file")) history.replaceState(null, "", addressOf(current));
  else if (location.search !== followed) {
    current = named.get("file") ?? "";
    target = { line: Number.parseInt(named.get("line") ?? "") || 0, column: 0, length: 0, focus: named.has("line") };
    lists.reveal(current);
  }
  followed = location.search;
  render();
}

/** @param {string} path */
function open(path, { line = 0, column = 0, length = 0, focus = true } = {}) {
  const address = addressOf(path, line);
  if (address !== location.search) history.pushState(null, "", address);
  [current, followed, target] = [path, location.search, { line, column, length, focus }];
  lists.reveal(path);
  browse(false);
  render();
}

/** Where there is room for only one, the list takes the file's place. @param {boolean} shown */
function browse(shown) {
  body.classList.toggle("browsing", shown);
  part("browse").ariaExpanded = String(shown);
}

function render() {
  if (!code.version) return;
  const file = code.file(current);
  const slash = current.lastIndexOf("/") + 1;
  part("folder").textContent = current.slice(0, slash);
  part("file").textContent = current.slice(slash);
  part("rename").hidden = part("delete").hidden = !file || Boolean(file.readOnly);
  part("locked").hidden = editable && !file?.readOnly;
  saveButton.disabled = !draft.hasUnsaved || code.saving;
  saveButton.textContent = code.saving || (draft.sent && !draft.hasUnsaved) ? "Saving…" : "Save";
  part("version").textContent = `Version ${newest.version}`;
  Object.assign(part("badge"), { textContent: newest.status, className: `badge ${newest.tone}` });
  fill(part("tree"), lists.tree(current));
  fill(part("changes"), lists.changes());
  // A version that failed may well have type errors, and one that is being checked is about to say so itself.
  types.update(editable && (draft.hasUnsaved || (newest.tone === "bad" && !draft.sent)));
  showStatus();
  showFile().catch(complain);
}

async function showFile() {
  const [path, version, file] = [current, code.version, code.file(current)];
  const isText = file?.kind === "text";
  const typed = () => draft.edits.get(path)?.text;
  const stored = isText && typed() === undefined ? await code.storedText(path) : undefined;
  if (path !== current || version !== code.version) return;
  part("text").hidden = !isText;
  part("missing").hidden = Boolean(file);
  part("download").hidden = file?.kind !== "download";
  find("a", { within: part("download") }).setAttribute("href", code.address(path));
  fill(part("image"), [file?.kind === "image" && Object.assign(new Image(), { src: code.address(path), alt: path, className: "file-image" })]);
  const text = typed() ?? stored;
  if (isText && text !== undefined) {
    if (area.show(path, text, !editable || Boolean(file.readOnly))) markProblems();
    if (target?.line) area.goTo(target.line, target.column, target.length);
    if (target?.focus && matchMedia("(pointer: fine)").matches) area.focus();
  }
  target = undefined;
  showNote(await changedMeanwhile(path));
}

/** @param {string} path */
async function changedMeanwhile(path) {
  const { was, from = path } = draft.edits.get(path) ?? {};
  if (was === undefined || draft.sent) return "";
  if (!code.isStored(from)) return `Version ${code.version} no longer has this file. Saving brings it back.`;
  if (was === (await code.storedText(path)) || path !== current) return "";
  return `This file has changed in version ${code.version}. Saving keeps both changes, and yours where they touch the same words.`;
}

function showNote(meanwhile = "") {
  const { readOnly } = code.file(current) ?? {};
  const unkept = draft.stored ? "" : "This browser has no room to keep your changes. Save them before you reload.";
  const text = trouble ? reasonOf(trouble) : unkept || meanwhile || (editable && readOnly ? sentence(readOnly) : "");
  const note = part("note");
  note.dataset.tone = trouble || unkept ? "bad" : meanwhile ? "waiting" : "";
  if (note.firstChild?.textContent !== text) note.replaceChildren(...(text ? [text] : []), ...(trouble instanceof SignedOut ? [" ", signInLink()] : []));
}

function markProblems() {
  area.mark(types.state === "checking" ? [] : types.problems.filter(({ path }) => path === area.path));
}

function showProblems() {
  const unchecked = types.trouble ? [{ path: "", line: 0, column: 0, message: types.trouble }] : [];
  fill(part("problems"), lists.problems([...unchecked, ...types.problems]));
  markProblems();
  showStatus();
}

function showStatus() {
  const count = types.problems.length;
  const errors = count ? `${types.more ? "Over " : ""}${count} type error${count > 1 ? "s" : ""}` : "No type errors";
  const waiting = draft.sent ? "Your save is in line, and becomes the next version" : "";
  const status = { idle: waiting, checking: "Checking types…", done: types.trouble ? "Types were not checked" : errors }[types.state];
  if (part("status").textContent !== status) part("status").textContent = status;
  part("status").dataset.tone = types.state === "done" && !types.trouble ? (count ? "bad" : "good") : "";
}

let searchTimer = 0;

async function showResults() {
  const text = query.value;
  const found = text.trim() ? await search(code, text) : undefined;
  if (text !== query.value) return;
  part("tree").hidden = Boolean(found);
  fill(part("results"), found ? lists.results(found.named, found.matches) : []);
  const count = found?.matches.length ?? 0;
  const lines = count ? `${found?.more ? "Over " : ""}${count} line${count > 1 ? "s" : ""}` : found?.named.length ? "" : "Nothing found";
  part("found").textContent = found ? lines : "";
}

function searchSoon() {
  clearTimeout(searchTimer);
  searchTimer = window.setTimeout(() => showResults().catch(complain), SEARCH_PAUSE_MS);
}

/** @param {string} title @param {string} verb @param {string} path @param {string} [renames] */
function askForPath(title, verb, path, renames = "") {
  find("h2", { within: naming }).textContent = title;
  find(".primary", { within: naming }).textContent = verb;
  find(".outcome", { within: naming }).textContent = "";
  naming.dataset.renames = renames;
  pathField.value = path;
  naming.showModal();
  pathField.setSelectionRange(path.lastIndexOf("/") + 1, path.length);
}

async function takePath() {
  const { renames } = naming.dataset;
  const path = pathField.value.trim().replace(/^\.?\//, "");
  if (path !== renames) {
    if (code.file(path)) throw new Error(`There is already a file ${path}.`);
    await code.arrange(renames ? draft.renamed(renames, path) : draft.created(path));
  }
  naming.close();
  open(path);
}

/** @param {string} path @param {string} question @param {string} verb */
async function mayLoseText(path, question, verb) {
  if (!draft.isUnsaved(path) || !draft.edits.get(path)?.text) return true;
  return (await ask({ ask: question, text: "What you typed in it since the last save is lost.", verb })) !== undefined;
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !body.offsetParent || document.querySelector("dialog[open]")) return;
  const keys = (event.shiftKey ? "shift " : "") + event.key.toLowerCase();
  if (keys === "s") void code.save();
  else if (keys === "shift f") {
    browse(true);
    query.select();
  } else return;
  event.preventDefault();
  event.stopPropagation();
}

code.addEventListener("change", (event) => {
  trouble = /** @type {CustomEvent} */ (event).detail;
  render();
  if (query.value) searchSoon();
});
query.addEventListener("input", searchSoon);
saveButton.addEventListener("click", () => code.save());
part("browse").addEventListener("click", () => browse(!body.classList.contains("browsing")));
part("new").addEventListener("click", () => askForPath("New file", "Create", current.slice(0, current.lastIndexOf("/") + 1)));
part("rename").addEventListener("click", () => askForPath("Rename or move", "Rename", current, current));
part("delete").addEventListener("click", async () => {
  if (await mayLoseText(current, `Delete ${current}?`, "Delete")) await code.arrange(draft.deleted(current)).then(() => saveButton.focus(), complain);
});
on("click", "#code dialog [data-part=cancel]", () => naming.close());
on("submit", "#code dialog form", (form, event) => {
  event.preventDefault();
  void attempt(form, takePath);
});
on("click", "#code [data-discard]", async ({ dataset: { discard: path = "" } }) => {
  if (!(await mayLoseText(path, `Discard your changes to ${path}?`, "Discard"))) return;
  const { from = path } = draft.edits.get(path) ?? {};
  draft.discard(path);
  code.tell();
  open([path, from, current].find((name) => code.file(name)) ?? FIRST_FILE);
});
on("click", "#code [data-folder]", ({ dataset: { folder } }) => {
  if (!lists.opened.delete(folder)) lists.opened.add(folder);
  render();
});
on("click", "#code a.code-row", (link, event) => {
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  const named = new URLSearchParams(link.getAttribute("href") ?? "");
  open(named.get("file") ?? "", { line: Number(named.get("line")), column: Number(link.dataset.column ?? 0), length: Number(link.dataset.length ?? 0) });
});
on("keydown", "#code-side", (side, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...side.querySelectorAll("input, :is(a, button).code-row")].filter((row) => row instanceof HTMLElement).filter((row) => row.offsetParent);
  rows[rows.findIndex((row) => row === document.activeElement) + step]?.focus();
});
addEventListener("popstate", () => body.isConnected && follow());
addEventListener("keydown", takeShortcut, { capture: true });

lists.reveal(current);
