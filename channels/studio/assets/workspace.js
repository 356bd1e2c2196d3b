import { enableActions } from "./actions.js";
import { call, refresh } from "./api.js";
import { Composer } from "./composer.js";
import { find, on } from "./dom.js";
import { teamOf } from "./team.js";

const { workspace = "" } = find("#page").dataset;

const composer = new Composer(workspace, async (message) => {
  const team = teamOf(find("#team", { as: HTMLFormElement }));
  const { sessionId } = await call(`POST /api/v1/workspaces/${workspace}/sessions`, { ...message, team });
  location.assign(`/projects/${sessionId}`);
});
on("click", "[data-example]", (button) => composer.write(button.dataset.example ?? ""));

enableActions((source) => (source.hasAttribute("data-leaves") ? location.assign("/workspaces") : refresh("#page")));
