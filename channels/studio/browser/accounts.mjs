import assert from "node:assert/strict";
import { STUDIO_URL, audit, page, press, preview, run, see } from "./harness.mjs";

const { SETUP_CODE = "", PROJECT = "", PREVIEW_URL = "" } = process.env;
const PASSWORD = "a long enough phrase";
const HEADLINE = "Bread worth waking for";

/**
 * @param {string} name
 * @param {string} button
 */
async function enter(name, button, password = PASSWORD) {
  await page.getByLabel("User name or email").fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await press(button);
}

async function takeSecret() {
  await see("Copy it now");
  const secret = await page.locator("#once input").inputValue();
  await press("Done");
  return secret;
}

async function signOut(withUnsavedCode = false) {
  await page.goto(`${STUDIO_URL}/account`);
  if (withUnsavedCode) await page.evaluate(() => localStorage.setItem("code some-project", "{}"));
  await press("Sign out");
  if (withUnsavedCode) await press("Discard and sign out");
  await page.waitForURL("**/sign-in");
  assert.equal(await page.evaluate(() => localStorage.getItem("code some-project")), null);
}

async function setUpAndSeeThePreview() {
  await page.goto(STUDIO_URL + PROJECT);
  await audit("set-up");
  await page.getByLabel("Set-up code").fill(SETUP_CODE);
  await enter("ada", "Create the admin account");
  await preview.getByText(HEADLINE).waitFor();
  const allowed = await preview.locator("body").evaluate(() => /** @type {any} */ (document).featurePolicy.allowedFeatures());
  assert.deepEqual(["clipboard-write", "microphone", "camera", "geolocation", "fullscreen"].filter((name) => !allowed.includes(name)), []);
  const [tab] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: "Open the preview in a new tab" }).click()]);
  await tab.getByText(HEADLINE).waitFor();
  assert.equal(tab.url(), `${PREVIEW_URL}/`);

  // What the app's own code can do with the signed-in browser.
  assert.equal(await tab.evaluate(() => document.cookie), "");
  const [answer] = await Promise.all([
    tab.waitForResponse(`${STUDIO_URL}/api/v1/auth/logout`).catch(() => undefined),
    tab.evaluate((url) => fetch(url, { method: "POST", mode: "no-cors", credentials: "include" }).then(() => undefined), `${STUDIO_URL}/api/v1/auth/logout`),
  ]);
  assert.equal(answer?.status(), 403);
  await tab.close();
}

await run(async () => {
  await setUpAndSeeThePreview();

  await page.getByRole("link", { name: "Your account" }).click();
  await page.getByLabel("What it is for").fill("Build server");
  await press("Create a token");
  const headers = { Authorization: `Bearer ${await takeSecret()}` };
  await see("never used");
  await audit("account");
  assert.equal((await fetch(`${STUDIO_URL}/eve/v1/info`, { headers })).status, 200);
  await press("Revoke Build server");
  await press("Revoke");
  await see("Revoked.");
  assert.equal((await fetch(`${STUDIO_URL}/eve/v1/info`, { headers })).status, 401);

  await page.getByRole("link", { name: "Manage users" }).click();
  await press("Create a link");
  const invitation = await takeSecret();
  await signOut(true);
  await page.goto(invitation);
  await audit("join");
  await enter("bo@example.test", "Create my account");
  await page.waitForURL(`${STUDIO_URL}/`);
  await page.goto(PREVIEW_URL, { waitUntil: "commit" });
  await see("There is no such session");

  await signOut();
  await page.goto(`${STUDIO_URL}/sign-in?next=//elsewhere.localhost/`);
  await enter("ada", "Sign in", "not the password");
  await see("The user name or the password is wrong.");
  await audit("sign-in");
  await enter("ada", "Sign in");
  await page.waitForURL(`${STUDIO_URL}/`);

  await page.goto(`${STUDIO_URL}/users`);
  await press("Reset password");
  assert.match(await takeSecret(), /\/join\?code=/);
  await see("Password reset");
  await audit("users");
  await press("Remove");
  await press("Confirm");
  await see("Removed.");
  assert.equal(await page.getByText("bo@example.test").filter({ visible: true }).count(), 0);
});
