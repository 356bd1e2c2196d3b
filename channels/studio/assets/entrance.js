import { attempt, enableActions } from "./actions.js";
import { call } from "./api.js";
import { find, on } from "./dom.js";

const query = new URLSearchParams(location.search);
const form = find(".entrance form");

/** Anyone can write the address, so it must not lead to another site. @param {string | null} wanted */
function goOn(wanted) {
  const next = URL.parse(wanted || "/", location.origin);
  location.replace(next?.origin === location.origin ? next : "/");
}

enableActions(() => goOn(query.get("next")));

on("click", "#provider", ({ dataset: { code } }) =>
  attempt(form, async () => location.assign((await call("POST /api/v1/auth/openid/start", { code, next: query.get("next") ?? "" })).url)),
);

async function takeReply() {
  const [state, code, error, errorDescription] = ["state", "code", "error", "error_description"].map((name) => query.get(name) ?? "");
  history.replaceState(null, "", location.pathname);
  try {
    goOn((await call("POST /api/v1/auth/openid/finish", { state, code, error, errorDescription })).next);
  } catch (refusal) {
    document.title = find("#title").textContent = "That did not work";
    find("a", { within: form }).hidden = false;
    throw refusal;
  }
}

if (form.id === "callback") void attempt(form, takeReply);
