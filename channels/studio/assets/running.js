// The parts of the Publishing tab that are more than a call with JSON.
import { ask, attempt } from "./actions.js";
import { call, request } from "./api.js";
import { find, on, report } from "./dom.js";

/** @param {() => unknown} refresh brings the open tab up to date */
export function enableRunningApp(refresh) {
  on("click", "[data-refresh]", (button) => attempt(button, async () => refresh()));

  on("submit", "form[data-owner-link]", (form, event) => {
    event.preventDefault();
    void attempt(form, async () => {
      const { url } = await call(`POST ${form.dataset.ownerLink}`, { target: form.dataset.target });
      const link = Object.assign(document.createElement("a"), { href: url, target: "_blank", rel: "noreferrer" });
      link.textContent = "Become the owner";
      report(form, "It works once. Open it, or copy it for the new owner:", "good", link);
    });
  });

  on("click", "[data-choose-dump]", (button) => button.closest("form")?.querySelector("input")?.click());
  on("change", "form[data-restore]", async (form) => {
    const input = find("input", { within: form, as: HTMLInputElement });
    const dump = input.files?.[0];
    input.value = "";
    if (!dump) return;
    const text = `${form.dataset.name} is replaced by what is in ${dump.name}. Download it first if you may want it back.`;
    if ((await ask({ ask: "Restore this dump?", text, verb: "Replace the data" })) === undefined) return;
    await attempt(form, async () => {
      report(form, "Restoring…", "plain");
      await request(form.dataset.restore ?? "", { method: "PUT", body: dump });
      report(form, "Restored.", "good");
    });
  });
}
