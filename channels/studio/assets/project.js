import { enableActions } from "./actions.js";
import { call } from "./api.js";
import { Composer } from "./composer.js";
import "./design.js";
import { find } from "./dom.js";
import "./details.js";
import { enableEditing } from "./editor.js";
import "./files.js";
import "./comments.js";
import "./share.js";
import { watchInbox } from "./inbox.js";
import { follow } from "./live.js";
import { enableManaging } from "./manage.js";
import { applyFragments } from "./morph.js";
import "./plan.js";
import { Preview } from "./preview.js";
import { enableRunningApp } from "./running.js";
import { Tabs } from "./tabs.js";
import "./team.js";
import { Trouble } from "./trouble.js";

const NEAR_END_PX = 48;
const TICK_MS = 1000;
const UNSETTLED_MS = 10_000;

const { id = "", next = "0" } = find("#project").dataset;
const scroller = find("#chat-scroller");
const tabs = new Tabs();

/** The chat follows new messages until the user scrolls back. */
let following = true;
let lastTop = 0;
scroller.addEventListener("scroll", () => {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
  following = atEnd || (following && scroller.scrollTop >= lastTop);
  lastTop = scroller.scrollTop;
});
const keepUp = () => following && scroller.scrollTo(0, scroller.scrollHeight);
new ResizeObserver(keepUp).observe(scroller);

function toEnd() {
  following = true;
  tabs.showChat();
  keepUp();
}

const composer = new Composer(id, async (message) => {
  await call(`POST /api/v1/sessions/${id}/messages`, message);
  toEnd();
});

const preview = new Preview((label, context) => {
  composer.pointAt(label, context);
  tabs.showChat();
  composer.box.focus();
}, new Trouble(toEnd));

enableActions((source) => {
  if (source.hasAttribute("data-speaks")) toEnd();
  if (source.hasAttribute("data-renews-preview")) preview.reload();
  // These buttons go away, and focus must not be lost with them.
  if (source.closest(".chat") && matchMedia("(pointer: fine)").matches) composer.box.focus();
  return tabs.refresh();
});

enableRunningApp(() => tabs.refresh());
enableManaging(() => tabs.refresh());
enableEditing({ id, preview, composer });

function tick() {
  for (const timer of document.querySelectorAll("[data-since]")) {
    const seconds = Math.max(0, Math.floor((Date.now() - Number(timer.getAttribute("data-since"))) / TICK_MS));
    timer.textContent = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  }
}

function settle() {
  const { hint = "", closed } = find("#composer-state").dataset;
  Object.assign(composer.box, { placeholder: hint, disabled: closed !== undefined });
  document.title = `${find("h1").textContent} · Eveable`;
  preview.update();
  tick();
  keepUp();
}

settle();
setInterval(tick, TICK_MS);
// The server checks a domain by itself, and that is no event of the session.
setInterval(() => !document.hidden && document.querySelector("#panel [data-unsettled]") && tabs.refresh(), UNSETTLED_MS);
watchInbox(id, () => tabs.refresh());
follow(id, next, (html) => {
  const { revision } = find("#stage-state").dataset;
  applyFragments(html);
  settle();
  if (revision !== find("#stage-state").dataset.revision) void tabs.refresh();
});
