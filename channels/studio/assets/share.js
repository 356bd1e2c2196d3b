// The Share dialog. Each of its two forms adds to a list, and reports on that list's buttons too.
import { attempt, fieldsOf } from "./actions.js";
import { call, request } from "./api.js";
import { find, on, report } from "./dom.js";
import { applyFragments } from "./morph.js";

const dialog = () => find("#share", { as: HTMLDialogElement });

async function load() {
  const response = await request(`/studio/projects/${find("#project").dataset.id}/share`);
  applyFragments(await response.text());
  for (const option of dialog().querySelectorAll("[data-member] [selected]")) Object.assign(option, { selected: true });
}

/**
 * @param {HTMLElement} source a form, or something in one
 * @param {(path: string, form: HTMLFormElement) => Promise<string | undefined>} work gives what to say afterwards
 */
function change(source, work) {
  const form = /** @type {HTMLFormElement} */ (source.closest("form"));
  return attempt(form, async () => report(form, (await work(form.dataset.path ?? "", form).finally(load)) ?? "", "good"));
}

/** @param {{id: string, url: string}} [link] */
function showLink(link) {
  const box = find("#new-link");
  const field = find("input", { within: box, as: HTMLInputElement });
  box.hidden = !link;
  box.dataset.id = link?.id ?? "";
  field.value = link?.url ?? "";
  // Over plain HTTP a page gets no clipboard.
  Object.assign(find("[data-part=copy]", { within: box }), { textContent: "Copy", hidden: !isSecureContext });
  if (!link) return;
  field.focus();
  field.select();
}

on("click", "#share-button", (button) =>
  attempt(button, async () => {
    dialog().querySelector("#share-content")?.replaceChildren();
    await load();
    dialog().showModal();
  }),
);
on("click", "#share [data-part=close]", () => dialog().close());

on("submit", "#share-members", (source, event) => {
  event.preventDefault();
  void change(source, async (path, form) => {
    const { name } = await call(`POST ${path}`, fieldsOf(form));
    form.reset();
    return `It is now among ${name}’s projects. No mail is sent, so let them know.`;
  });
});
on("change", "#share [data-member]", (select) =>
  change(select, async (path) => {
    const { name, role } = await call(`POST ${path}`, { name: select.dataset.member, role: /** @type {HTMLSelectElement} */ (select).value });
    return `${name} is now ${role === "editor" ? "an editor" : "a viewer"}.`;
  }),
);
on("submit", "#share-links", (source, event) => {
  event.preventDefault();
  void change(source, async (path, form) => {
    const link = await call(`POST ${path}`, fieldsOf(form));
    form.reset();
    showLink(link);
    return undefined;
  });
});
on("click", "#share [data-remove]", (button) =>
  change(button, async (path, form) => {
    const { remove, done } = button.dataset;
    await call(`DELETE ${path}/${remove}`);
    if (remove === find("#new-link").dataset.id) showLink();
    find("button", { within: form }).focus();
    return done;
  }),
);
on("click", "#new-link [data-part=copy]", (button) =>
  attempt(find("#share-links"), async () => {
    await navigator.clipboard.writeText(find("#new-link input", { as: HTMLInputElement }).value);
    button.textContent = "Copied";
  }),
);
