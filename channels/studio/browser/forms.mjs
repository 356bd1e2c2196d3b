// What happens to typed text when a save is refused, out of date or signed out, and whose work an admin sees.
import assert from "node:assert/strict";
import { STUDIO_URL, askService, audit, message, openTab, page, press, run, see } from "./harness.mjs";

const { PASSWORD = "", PROJECT = "", REPOSITORY = "" } = process.env;
const STALE = "This has changed since you opened it";
const SHOW_NEWER = "Discard mine and show the newer one";

/**
 * Does what the same user might in another tab.
 * @param {string} route
 * @param {object} [data]
 */
async function elsewhere(route, data) {
  const [method, path] = route.split(" ");
  const response = await page.request.fetch(`${STUDIO_URL}/api/v1${path}`, { method, data });
  assert.ok(response.ok(), await response.text());
  return response.status() === 204 ? undefined : response.json();
}

const signIn = () => elsewhere("POST /auth/login", { name: "ada", password: PASSWORD });
/** @param {string} name */
const servers = (name) => JSON.stringify({ mcpServers: { [name]: { url: `https://${name}.example/mcp` } } });

/**
 * Saves a form whose subject has changed since it was shown, and then takes the newer one.
 * @param {import("playwright-core").Locator} field
 * @param {string} newer
 */
async function loseToTheNewer(field, newer, typed = "mine") {
  const form = field.locator("xpath=ancestor::form");
  await field.fill(typed);
  await form.getByRole("button", { name: /^Save/ }).click();
  await form.getByText(STALE).waitFor();
  assert.equal(await field.inputValue(), typed);
  await press(SHOW_NEWER);
  await page.waitForFunction(() => !document.querySelector(".outcome .button"));
  assert.equal(await field.inputValue(), newer);
}

async function mcpServers() {
  await elsewhere("POST /mcp-configurations/Main/servers", { json: servers("docs") });
  await page.goto(`${STUDIO_URL}/mcp-servers`);
  const [json, adding] = [page.getByLabel("JSON of Main"), page.getByLabel("Servers, in the mcpServers form")];
  await page.getByText("Edit as JSON").click();
  await json.fill(servers("typed"));
  await adding.fill(servers("tracker"));
  await press("Add");
  await see("Added.");
  await press("Save the JSON");
  await see(STALE);
  assert.equal(await json.inputValue(), servers("typed"));
  await adding.fill(servers("docs"));
  await press("Add");
  await see('Main already has a server named "docs"');
  await audit("stale-json");
  await press(SHOW_NEWER);
  await page.getByText(STALE).waitFor({ state: "hidden" });
  for (const name of ["first", "second"]) {
    await json.fill((await json.inputValue()).replace("tracker", name));
    await press("Save the JSON");
    await page.locator("form[aria-busy]").waitFor({ state: "detached" });
    await see("Saved.");
  }
  await press("Remove first");
  await press("Remove");
  await page.getByRole("group", { name: "Server first" }).waitFor({ state: "detached" });

  await page.getByText("Instructions and approval").click();
  await elsewhere("PATCH /mcp-configurations/Main/servers/docs", { instructions: "theirs" });
  await loseToTheNewer(page.getByLabel("When and how to use it"), "theirs");
}

async function settings() {
  await page.goto(`${STUDIO_URL}/settings`);
  await elsewhere("PUT /settings/vercel", { fields: { VERCEL_SCOPE: "theirs" } });
  await loseToTheNewer(page.getByLabel("Team"), "theirs");
}

async function deployments() {
  await elsewhere(`PUT /sessions/${PROJECT}/env/PARTNER_KEY`, { value: "the first value" });
  await page.goto(`${STUDIO_URL}/projects/${PROJECT}/deployments`);
  await page.locator("#connections > summary").click();
  await elsewhere(`PUT /sessions/${PROJECT}/outbound-hosts`, { hosts: ["theirs.example"] });
  await loseToTheNewer(page.getByLabel("Allowed hosts"), "theirs.example", "mine.example");
  await elsewhere(`PUT /sessions/${PROJECT}/app-name`, { name: "theirs" });
  await loseToTheNewer(page.getByLabel("Name, before"), "theirs");
  await page.getByPlaceholder("STRIPE_SECRET_KEY").fill("PARTNER_KEY");
  await page.getByLabel("Value", { exact: true }).fill("the second value");
  await press("Set");
  await see("Replace PARTNER_KEY?");
  await press("Replace");
  await see("Saved.", "#new-value");
  await elsewhere(`PUT /sessions/${PROJECT}/env/UNSEEN_KEY`, { value: "theirs" });
  await page.getByPlaceholder("STRIPE_SECRET_KEY").fill("UNSEEN_KEY");
  await page.getByLabel("Value", { exact: true }).fill("mine");
  await press("Set");
  await see(STALE, "#new-value");
}

async function workspace() {
  const { id } = await elsewhere("POST /workspaces", { path: REPOSITORY });
  await page.goto(`${STUDIO_URL}/workspaces/${id}`);
  await elsewhere(`PATCH /workspaces/${id}`, { project: { lint: "theirs" } });
  await loseToTheNewer(page.getByLabel("Lint"), "theirs");
}

async function planAndRules() {
  await askService("expect a change");
  const { sessionId } = await elsewhere("POST /workspaces/default/sessions", { text: "Count the pages" });
  const repo = `/sessions/${sessionId}/repo`;
  await page.goto(`${STUDIO_URL}/projects/${sessionId}`);
  const editor = page.locator("#plan-editor");
  const [title, files] = [editor.getByLabel("Title"), editor.getByLabel("Files, one a line").first()];
  await press("Edit the plan");
  await title.fill("Cancelled");
  await press("Cancel");
  await press("Edit the plan");
  assert.equal(await title.inputValue(), "Count the pages");

  await title.fill("Long thought over");
  await files.fill("../outside.js");
  await press("Save the plan");
  await see("the edit cannot be used", "#plan-editor");
  assert.equal(await title.inputValue(), "Long thought over");
  await audit("plan-refused", "#plan-editor");
  await files.fill("lib/books.js");
  await press("Save the plan");
  await editor.waitFor({ state: "detached" });
  await see("Long thought over", "#panel");

  await press("Edit the plan");
  await elsewhere(`PUT ${repo}/plan`, { ...(await elsewhere(`GET ${repo}`)).plan, title: "Theirs" });
  await page.locator(".design[open]", { hasText: "Theirs" }).locator("[data-edits-plan]").waitFor();
  await loseToTheNewer(title, "Theirs");
  await press("Cancel");

  await elsewhere(`PATCH ${repo}/team`, { rules: { testFirst: false } });
  await page.route("**/events?*", (route) => route.abort()); // as when the connection is down
  await page.reload();
  await openTab("Team");
  await page.getByRole("switch", { name: "Test first" }).waitFor();
  await elsewhere(`PATCH ${repo}/team`, { rules: { testFirst: true } });
  await page.getByRole("switch", { name: "Commit each task" }).check();
  await see("Saved.");
  const { rules } = (await elsewhere(`GET ${repo}`)).team;
  assert.deepEqual([rules.testFirst, rules.commit], [true, true]);
  await page.unrouteAll();
}

async function comparing() {
  await page.goto(`${STUDIO_URL}/projects/${PROJECT}/versions`);
  await see("-second", "#panel");
  await page.getByLabel("Compared with").selectOption({ label: "Version 1: The first wording" });
  await see("-first", "#panel");
  await see("+third", "#panel");
  await audit("compared", "#panel");
  await page.goBack();
  await see("-second", "#panel");
  await page.locator("#panel[aria-busy]").waitFor({ state: "detached" });
  assert.match(await page.getByLabel("Compared with").inputValue(), /from=2$/);
}

async function composing() {
  await page.goto(STUDIO_URL);
  const sent = await message.evaluate((box) => !box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, cancelable: true })));
  assert.equal(sent, false, "the Enter that confirms a word is left to the input method");
}

async function damagedPicture() {
  await page.goto(STUDIO_URL);
  await page.locator("[type=file]").setInputFiles({ name: "cut.png", mimeType: "image/png", buffer: Buffer.from("\x89PNG\r\n\x1a\ncut", "latin1") });
  await see("cut.png is damaged");
  assert.equal(await page.locator(".chip").count(), 0);
}

async function searching() {
  await page.goto(`${STUDIO_URL}/?q=cafe+MULLER`);
  assert.deepEqual(await page.locator(".project-card a").allInnerTexts(), ["Café Müller"]);
}

async function owners() {
  await page.goto(STUDIO_URL);
  await see("Owner: bo@example.test");
  await press("Delete Café Müller");
  await see("It belongs to bo@example.test.", "#dialog");
  await press("Cancel");
  await page.goto(`${STUDIO_URL}/users`);
  await press("Remove");
  await press("Confirm");
  await see("Café Müller", "#estate-list");
  await audit("left-behind");
  await page.goto(STUDIO_URL);
  await see("Owner: a removed user");
  await audit("owners");
  await press("Hand on “Café Müller”");
  await page.getByRole("dialog").getByRole("textbox").fill("Ada");
  await page.keyboard.press("Enter");
  await page.locator(".project-card", { hasText: "Café Müller" }).getByText("Owner: ada").waitFor();
  await see("Owner: a removed user");
}

async function signedOut() {
  await page.goto(STUDIO_URL);
  await page.context().clearCookies();
  await message.fill("A long request");
  await message.press("Enter");
  await see("You have been signed out.");
  await page.getByRole("link", { name: "Sign in again in a new tab" }).waitFor();
  assert.equal(await message.inputValue(), "A long request");
  await audit("signed-out", "#composer");

  await signIn();
  await page.goto(`${STUDIO_URL}/projects/${PROJECT}/deployments`);
  const hosts = page.getByLabel("Allowed hosts");
  await hosts.fill("typed.example");
  await page.context().clearCookies();
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange"))); // which connects anew
  await see("You have been signed out.", "#offline");
  const link = page.locator("#offline").getByRole("link", { name: "Sign in again in a new tab" });
  await audit("signed-out-project", ".topbar");
  await link.focus();
  for (let tries = 0; tries < 2; tries++) await page.waitForResponse((response) => response.request().method() === "HEAD");
  assert.ok(await link.evaluate((element) => element === document.activeElement));
  await signIn();
  await page.locator("#offline:empty").waitFor({ state: "attached" });
  assert.equal(await hosts.inputValue(), "typed.example");
}

await run(async () => {
  await signIn();
  const parts = [mcpServers, settings, deployments, workspace, planAndRules, comparing, composing, damagedPicture, searching, owners, signedOut];
  for (const part of parts) await part();
});
