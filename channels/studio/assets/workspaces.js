import { attempt, enableActions, fieldsOf } from "./actions.js";
import { call, refresh } from "./api.js";
import { on, report } from "./dom.js";

const URL_START = /^([a-z][a-z\d+.-]+:\/\/|[\w.-]+@[\w.-]+:)/i;

enableActions(() => refresh("#page"));

on("submit", "#import", (form, event) => {
  event.preventDefault();
  if (!(form instanceof HTMLFormElement)) return;
  const { location: typed, name, branch } = fieldsOf(form);
  const place = typed.trim();
  const source = URL_START.test(place) ? { url: place, branch: branch.trim() } : { path: place, branch: branch.trim() };
  const empty = event.submitter?.getAttribute("value") === "empty";
  void attempt(form, async () => {
    if (!empty && !place) throw new Error("Name a repository.");
    report(form, "Reading the repository…", "plain");
    const { id } = await call("POST /api/v1/workspaces", { name, ...(empty ? {} : source) });
    location.assign(`/workspaces/${id}`);
  });
});
