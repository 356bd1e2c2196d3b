// The fields on the design card. Each change is saved as it is made, and nothing is approved or sent before it has been.
import { attempt } from "./actions.js";
import { call } from "./api.js";
import { find, on, report, stamp } from "./dom.js";

/** The server rewrites these when the name changes. */
const WORDING = ["headline", "intro"];

/** @type {WeakMap<HTMLFormElement, string>} what the server has of a form that was changed */
const saved = new WeakMap();
/** @type {Promise<boolean> | undefined} */
let saving;

const shown = () => /** @type {HTMLFormElement | null} */ (document.querySelector("form#details"));

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
const all = (within, selector) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * @param {ParentNode} within
 * @param {string} name
 */
const field = (within, name) => /** @type {HTMLInputElement} */ (find(`[name=${name}]`, { within }));

/** @param {Element} line */
const valuesIn = (line) => Object.fromEntries(all(line, "[data-name]").map(({ dataset, value }) => [dataset.name, value]));

/** @param {HTMLElement} list */
function listIn(list) {
  const items = [];
  let group = "";
  for (const line of all(list, ".line").map(valuesIn)) {
    if ("group" in line) group = line.group;
    else items.push({ ...line, group });
  }
  return { section: list.dataset.section, heading: list.dataset.heading, items };
}

/** @param {HTMLFormElement} form */
const textOf = (form) =>
  JSON.stringify({
    ...Object.fromEntries(new FormData(form)),
    contactForm: field(form, "contactForm").checked,
    hours: all(form, ".hours").map(valuesIn),
    lists: all(form, "[data-part=list]").map(listIn),
    photos: all(form, ".photo").map(valuesIn),
  });

/** @param {HTMLFormElement} form */
const isUnsaved = (form) => saved.has(form) && saved.get(form) !== textOf(form);

/** @param {HTMLFormElement} form */
async function put(form) {
  const sent = JSON.parse(textOf(form));
  const { details, revision } = await call(`PUT ${form.dataset.route}`, sent, form.dataset.revision);
  form.dataset.revision = revision;
  for (const name of WORDING) {
    if (field(form, name).value === sent[name]) sent[name] = field(form, name).value = (details[name] ?? "");
  }
  saved.set(form, JSON.stringify(sent));
}

/** @returns {Promise<boolean>} whether the server has all that the form says */
function save() {
  const form = shown();
  if (!form || saving) return saving ?? Promise.resolve(true);
  const send = async () => {
    if (!isUnsaved(form)) return;
    while (isUnsaved(form)) await put(form);
    report(form, "Saved", "good");
  };
  saving = attempt(form, send, async () => location.reload()).then(() => {
    saving = undefined;
    return !isUnsaved(form);
  });
  return saving;
}

/** @param {HTMLElement} source */
function touch(source) {
  const form = source.closest("form");
  if (form && !saved.has(form)) saved.set(form, "");
}

/**
 * Holds an action back until the form is saved. If it cannot be, the action is not taken and the reason is brought into view.
 * @param {Event} event
 * @param {() => void} again
 */
function holdBack(event, again) {
  const form = shown();
  if (!form || !(saving || isUnsaved(form))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  void save().then((done) => (done ? again() : find(".outcome", { within: form }).scrollIntoView({ block: "center" })));
}

addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest(".options button:not(.danger)");
  if (button instanceof HTMLElement) holdBack(event, () => button.click());
}, { capture: true });

addEventListener("submit", (event) => {
  const form = event.target;
  if (form instanceof HTMLFormElement && form.id === "composer") holdBack(event, () => form.requestSubmit());
}, { capture: true });

// The chat shows its end, where the buttons are. What needs an answer first is further up.
customElements.define("scroll-here", class extends HTMLElement {
  connectedCallback() {
    const chat = find("#chat-scroller");
    requestAnimationFrame(() => chat.scrollBy(0, this.getBoundingClientRect().top - chat.getBoundingClientRect().top));
  }
});

on("input", "form#details", touch);
on("change", "form#details", (form, { target }) => {
  // Only one picture can be the logo, and one at the top.
  if (target instanceof HTMLSelectElement && ["logo", "top"].includes(target.value)) {
    for (const other of form.querySelectorAll("select")) if (other !== target && other.value === target.value) other.value = "gallery";
  }
  touch(form);
  void save();
});

on("click", "form#details [data-adds]", (button) => {
  const within = button.closest("fieldset");
  if (!within) return;
  const line = stamp(within);
  const heading = button.closest(".group");
  const lines = all(within, ".line");
  const next = heading && lines.slice(lines.findIndex((one) => one === heading) + 1).find((one) => one.matches(".group"));
  find(".lines", { within }).insertBefore(line, next ?? null);
  find("input", { within: line }).focus();
});

on("click", "form#details [data-removes]", (button) => {
  const line = button.closest(".line");
  const next = line?.nextElementSibling?.querySelector("input") ?? button.closest("fieldset")?.querySelector(":scope > [data-adds]");
  touch(button);
  line?.remove();
  if (next instanceof HTMLElement) next.focus();
  void save();
});

on("click", "form#details [data-tells]", (button) => {
  const [about, box] = [field(find("form#details"), "about"), button.closest(".unused")];
  about.value = `${about.value} ${button.dataset.tells}.`.trim();
  about.closest("details")?.setAttribute("open", "");
  touch(about);
  button.closest("li")?.remove();
  if (!box?.querySelector("li")) box?.remove();
  about.focus();
  void save();
});
