import { attempt, enableActions } from "./actions.js";
import { call, reasonOf, refresh, sentence } from "./api.js";
import { find, on, report } from "./dom.js";

enableActions(() => refresh("#page"));

const form = find("#add-servers", { as: HTMLFormElement });
const box = find("textarea", { within: form, as: HTMLTextAreaElement });
const chooser = find("[type=file]", { within: form, as: HTMLInputElement });

on("click", "[data-template]", ({ dataset: { template = "", needs = "" } }) => {
  box.value = template;
  box.focus();
  report(form, needs, "plain");
});
on("click", "[data-part=open]", () => chooser.click());
chooser.addEventListener("change", () =>
  attempt(form, async () => {
    box.value = (await chooser.files?.[0]?.text()) ?? box.value;
    chooser.value = "";
  }),
);

/** @param {{ name: string }[]} offers */
const names = (offers) => offers.map(({ name }) => name).join(", ") || "none";

on("click", "button[data-test]", (button) =>
  attempt(button, async () => {
    const line = find("[data-part=probe]", { within: button.closest("[role=group]") ?? document });
    Object.assign(line, { textContent: "Connecting…", className: "outcome" });
    const { ok, error, tools = [], resources = [] } = await call(button.dataset.test ?? "").catch((failure) => ({ error: reasonOf(failure) }));
    line.textContent = ok ? `Connected. Tools: ${names(tools)}. Resources: ${names(resources)}.` : sentence(error);
    line.classList.add(ok ? "good" : "bad");
  }),
);
