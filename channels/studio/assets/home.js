import { attempt, enableActions } from "./actions.js";
import { call, reasonOf, refresh } from "./api.js";
import { Composer } from "./composer.js";
import { find, on, toast } from "./dom.js";

const BUSY_POLL_MS = 4000;

const composer = new Composer("home", async (message) => {
  const { sessionId } = await call("POST /api/v1/sessions", message);
  location.assign(`/projects/${sessionId}`);
});
on("click", "[data-example]", (button) => composer.write(button.dataset.example ?? ""));
on("click", "[data-duplicate]", (button) =>
  attempt(button, async () => location.assign(`/projects/${(await call(`POST ${button.dataset.duplicate}`)).id}`)),
);

const refreshList = () => refresh("#project-list");
enableActions(refreshList);

/** @param {string} address */
function list(address) {
  history.replaceState(null, "", address);
  refreshList().catch((error) => toast(reasonOf(error)));
}

const search = find("[type=search]", { as: HTMLInputElement });
search.addEventListener("input", () => list(search.value ? `/?q=${encodeURIComponent(search.value)}` : "/"));
on("submit", "form.search", (_, event) => event.preventDefault());
on("click", "a.more", (link, event) => {
  event.preventDefault();
  list(link.getAttribute("href") ?? "/");
});

setInterval(() => {
  // A poll that fails is followed by the next.
  if (!document.hidden && document.querySelector(".badge.busy")) refreshList().catch(() => {});
}, BUSY_POLL_MS);
