import assert from "node:assert/strict";
import { STUDIO_SCREENSHOTS, STUDIO_URL, audit, message, page, press, preview, run, see } from "./harness.mjs";

const { PROJECT = "", PASSWORD = "", HEADLINE = "", REWORDED = "" } = process.env;
const WISH = "Could this say that we deliver? <b>Please</b>";

/** @param {string} name */
async function signIn(name) {
  await page.context().clearCookies();
  await page.request.post(`${STUDIO_URL}/api/v1/auth/login`, { data: { name, password: PASSWORD } });
}

/**
 * The pin must sit at the corner of its element, and both in view.
 * @param {import("playwright-core").FrameLocator} frame
 * @param {string} text the heading's
 */
async function seePinOn(frame, text) {
  const pin = frame.locator("eveable-pin", { hasText: "1" });
  await pin.waitFor();
  const [mark, element] = await Promise.all([pin.boundingBox(), frame.getByRole("heading", { name: text }).boundingBox()]);
  assert.ok(mark && element && Math.hypot(mark.x - element.x, mark.y - element.y) < 40, JSON.stringify({ mark, element }));
}

async function share() {
  await press("Share");
  await see("A link opens only on this computer");
  await page.getByLabel("Their user name").fill("nobody");
  await press("Invite");
  await see("Nobody here has the user name");
  await page.getByLabel("Their user name").fill("Bo");
  await press("Invite");
  await page.getByLabel("Role of bo").selectOption("viewer");
  await see("bo is now a viewer");
  await page.getByLabel("Who the link is for").fill("Sam at the shop");
  await press("Create a link");
  await see("Sam at the shop");
  const link = await page.getByLabel("The new link").inputValue();
  await audit("share", "#share");
  await page.keyboard.press("Escape");
  return link;
}

/** @param {string} link */
async function commentOnAPhone(link) {
  const browser = /** @type {import("playwright-core").Browser} */ (page.context().browser());
  const phone = await browser.newPage({ viewport: { width: 390, height: 844 }, hasTouch: true, reducedMotion: "reduce" });
  const frame = phone.frameLocator("iframe:not(.arriving)");
  /** @param {string} name */
  const shoot = async (name) => STUDIO_SCREENSHOTS && phone.screenshot({ path: `${STUDIO_SCREENSHOTS}/client-${name}-touch.png` });
  await phone.goto(link);
  await frame.getByText(HEADLINE).waitFor();
  await phone.getByRole("button", { name: "Add comment" }).tap();
  await shoot("choosing");
  await frame.getByRole("heading", { name: HEADLINE }).tap();
  await phone.getByLabel("Your comment").fill(WISH);
  await phone.getByLabel("Your name").fill("Sam");
  await shoot("writing");
  await phone.getByRole("button", { name: "Send" }).tap();
  await phone.locator("#open-comments").getByText(WISH).waitFor();
  await seePinOn(frame, HEADLINE);
  return phone;
}

/** @param {string} link */
async function commentByKeyboard(link) {
  await page.context().clearCookies();
  await page.goto(link);
  await preview.getByText(REWORDED).waitFor();
  await page.getByRole("button", { name: "Add comment" }).press("Enter");
  await page.locator("#choosing").waitFor();
  // Each key waits for the frame to have heard that it is choosing.
  while ((await preview.locator("eveable-outline").count()) === 0) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.locator("#new-comment textarea:focus").waitFor();
  await page.keyboard.type("A logo here would be nice.");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Alex");
  await audit("client");
  await page.keyboard.press("Enter");
  await see("A logo here would be nice.", "#open-comments");
}

async function lookAsAViewer() {
  await signIn("bo");
  await page.goto(STUDIO_URL);
  await see("Shared by ada · Viewer");
  await audit("shared-projects", "#project-list");
  await page.goto(STUDIO_URL + PROJECT);
  await preview.getByText(REWORDED).waitFor();
  assert.equal(await message.isVisible(), false);
  await page.locator("#comments-button").click();
  await see("A logo here would be nice.");
  for (const name of [/^Share/, /^Publish/, /^Rename/, /^Select/, /^Edit/, /^Resolve/]) {
    assert.equal(await page.getByRole("button", { name }).count(), 0, String(name));
  }
  await audit("viewer");
}

await run(async () => {
  await signIn("ada");
  await page.goto(STUDIO_URL + PROJECT);
  await preview.getByText(HEADLINE).waitFor();
  const link = await share();
  const [phone] = await Promise.all([commentOnAPhone(link), see("Sam left a comment.")]);

  await preview.locator("footer").scrollIntoViewIfNeeded();
  await page.locator("#comments-button").click();
  await page.getByRole("button", { name: `Show on the page: ${HEADLINE}` }).click();
  await seePinOn(preview, HEADLINE);
  await audit("comments");
  await press("Send as an edit");
  await see(WISH, "#transcript");
  await preview.getByText(REWORDED).waitFor();
  await phone.frameLocator("iframe:not(.arriving)").getByText(REWORDED).waitFor();
  await page.locator("#comments-button").click();
  await seePinOn(preview, REWORDED);
  await press("Resolve");
  await see("1 resolved");

  await commentByKeyboard(link);
  await lookAsAViewer();

  await signIn("ada");
  await page.goto(STUDIO_URL + PROJECT);
  await press("Share");
  await press("Revoke Sam at the shop");
  await phone.getByText("This link does not work any more").waitFor();

  await page.goto(STUDIO_URL);
  await page.getByRole("button", { name: /^Duplicate/ }).click();
  await see("This is a copy");
  assert.equal((await page.request.delete(STUDIO_URL + PROJECT.replace("projects", "api/v1/sessions"))).status(), 204);
  await preview.getByText(REWORDED).waitFor();
  if (STUDIO_SCREENSHOTS) await audit("duplicate");
});
