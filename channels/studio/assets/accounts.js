// As in actions.js, and besides:
//   data-reveal  the method and path of a call whose answer is a secret, which is shown once with data-text
//   data-leaves  the call signs this browser out
import { attempt, enableActions, fieldsOf } from "./actions.js";
import { call, refresh } from "./api.js";
import { DRAFT_PREFIX } from "./code-draft.js";
import { find, on } from "./dom.js";

const once = find("#once", { as: HTMLDialogElement });
const secret = find("input", { within: once, as: HTMLInputElement });
const copy = find("[data-part=copy]", { within: once });

const refreshLists = () => Promise.all([...document.querySelectorAll(".roster, #identity")].map((list) => refresh(`#${list.id}`)));

const codeDrafts = () => Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX));

/** Whoever uses this browser next must not find unsaved work in it. */
function leave() {
  for (const key of codeDrafts()) localStorage.removeItem(key);
  sessionStorage.clear();
  location.assign("/sign-in");
}

// This runs before the action, which then asks.
document.querySelector("[data-leaves]")?.addEventListener("click", ({ currentTarget }) => {
  Object.assign(/** @type {HTMLElement} */ (currentTarget).dataset, {
    ask: codeDrafts().length > 0 ? "Discard your unsaved code?" : "",
    text: "Signing out removes it from this browser. To keep it, save it in its project's Files tab first.",
    verb: "Discard and sign out",
  });
});

enableActions((source) => ("leaves" in source.dataset ? leave() : refreshLists()));

/**
 * @param {HTMLElement} source
 * @param {object} [body]
 */
const reveal = (source, body) =>
  attempt(source, async () => {
    const made = await call(source.dataset.reveal ?? "", body);
    find("[data-part=text]", { within: once }).textContent = source.dataset.text ?? "";
    secret.value = made.url ?? made.secret;
    copy.textContent = "Copy";
    once.showModal();
    secret.select();
    if (source instanceof HTMLFormElement) source.reset();
    await refreshLists();
  });

on("click", "button[data-reveal]", (button) => reveal(button));
on("submit", "form[data-reveal]", (form, event) => {
  event.preventDefault();
  if (form instanceof HTMLFormElement) void reveal(form, fieldsOf(form));
});

on("submit", "#link-identity", (form, event) => {
  event.preventDefault();
  if (form instanceof HTMLFormElement) void attempt(form, async () => location.assign((await call("POST /api/v1/account/identity", fieldsOf(form))).url));
});

// Over plain HTTP a page gets no clipboard.
copy.hidden = !isSecureContext;
copy.addEventListener("click", () =>
  attempt(copy, async () => {
    await navigator.clipboard.writeText(secret.value);
    copy.textContent = "Copied";
  }),
);
once.addEventListener("close", () => (secret.value = ""));
