// The page that a client link opens: the preview, on which comments are pinned.
import { attempt, fieldsOf } from "./actions.js";
import { call, refresh, Refusal } from "./api.js";
import { find, on, stamp, toast } from "./dom.js";
import { Pinboard } from "./pinboard.js";

const POLL_MS = 4000;
const MAX_FIELD = 600;
const NAME_KEY = "comment-author";

const stage = find("#client-stage");
const add = find("#add-comment", { as: HTMLButtonElement });
const choosing = find("#choosing");
const ownTab = find("#own-tab", { as: HTMLAnchorElement });
const form = find("#new-comment", { as: HTMLFormElement });
const words = find("textarea", { within: form, as: HTMLTextAreaElement });
const author = find("[name=author]", { within: form, as: HTMLInputElement });
const board = new Pinboard(stage, { always: true });

let version = "0";
/** Where the frame is, with any query. */
let place = "/";
/** @type {Record<string, string>} */
let pin = {};

/** @param {unknown} value from the frame, where the app's own code runs */
const line = (value) => (typeof value === "string" ? value.slice(0, MAX_FIELD).toWellFormed() : "");

function entrance() {
  const address = new URL(ownTab.href);
  address.searchParams.set("to", place);
  return address.href;
}

/** A newer version waits until the client has finished their comment. */
function update() {
  const { version: newest = "0" } = find("#comment-list").dataset;
  add.disabled = newest === "0";
  board.update();
  if (newest === version || !choosing.hidden || !form.hidden) return;
  if (version !== "0") toast("This is a newer version.");
  version = newest;
  const frame = Object.assign(stamp(stage), { src: entrance(), className: "arriving" });
  frame.addEventListener("load", () => {
    frame.className = "";
    choose(!choosing.hidden);
  });
  stage.querySelector("iframe")?.remove();
  stage.prepend(frame);
}

/** @param {boolean} picking */
function choose(picking) {
  choosing.hidden = !picking;
  board.tell({ type: "eveable:mode", picking });
}

/** @param {Record<string, unknown>} picked */
function write({ selector, tag, text, section }) {
  choose(false);
  pin = { path: place.split("?")[0] ?? "/", selector: line(selector), tag: line(tag), text: line(text), section: line(section) };
  find(".comment-place span", { within: form }).textContent = pin.selector ? pin.text || "A part of the page" : "The whole page";
  board.draft = { id: "", number: "+", path: "", selector: "", tag: "", text: "", ...pin };
  form.hidden = false;
  board.open = true;
  // On a phone the panel takes the lower half, where the element may have been.
  if (pin.selector && !isWide()) board.tell({ type: "eveable:reveal", pin: board.draft });
  author.value ||= localStorage.getItem(NAME_KEY) ?? "";
  words.focus();
}

function stop() {
  choose(false);
  form.hidden = true;
  board.draft = undefined;
  update();
  add.focus();
}

const isWide = () => matchMedia("(min-width: 52.01rem)").matches;

add.addEventListener("click", () => {
  if (!choosing.hidden) return stop();
  if (!isWide()) board.open = false;
  choose(true);
  stage.querySelector("iframe")?.focus();
});
on("click", "[data-part=whole]", () => write({}));
on("click", "main [data-part=cancel]", stop);
addEventListener("keydown", (event) => event.key === "Escape" && !choosing.hidden && stop());
words.addEventListener("keydown", (event) => event.key === "Enter" && (event.metaKey || event.ctrlKey) && form.requestSubmit());

addEventListener("message", (event) => {
  const message = board.isFromFrame(event) && event.data;
  if (message?.type === "eveable:place") {
    place = line(message.path) || "/";
    ownTab.href = entrance();
  } else if (choosing.hidden) return;
  else if (message?.type === "eveable:cancelled") stop();
  else if (message?.type === "eveable:picked") {
    place = line(message.path) === place.split("?")[0] ? place : line(message.path);
    write(message);
  }
});

async function reload() {
  // A poll that fails is followed by the next.
  await refresh("#comment-list").catch((error) => error instanceof Refusal && error.status === 404 && location.reload());
  update();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void attempt(form, async () => {
    await call(`POST ${form.dataset.path}`, { ...fieldsOf(form), pin });
    localStorage.setItem(NAME_KEY, author.value);
    words.value = "";
    await reload();
    stop();
    toast("Your comment was sent.");
  });
});

board.open = isWide();
update();
setInterval(() => document.hidden || reload(), POLL_MS);
