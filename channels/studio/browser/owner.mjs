// An owner who cannot code, with no key: a menu PDF becomes a published site, a typo is fixed, and a client's comment comes back.
import assert from "node:assert/strict";
import { STUDIO_SCREENSHOTS, STUDIO_URL, isPlain, message, openTab, page, press, preview, reachStatus, run, see } from "./harness.mjs";

const { MENU = "" } = process.env;
const REMARK = "Could we say that this is made with local butter?";

/**
 * Another person's window takes the focus for as long as it is open.
 * @param {string} address
 */
async function visit(address) {
  const other = await (page.context().browser() ?? assert.fail()).newPage();
  await other.goto(address);
  return other;
}

/** @param {string} name */
async function look(name) {
  await isPlain();
  if (STUDIO_SCREENSHOTS) await page.screenshot({ path: `${STUDIO_SCREENSHOTS}/owner-${name}.png`, caret: "initial" });
}

async function build() {
  await page.goto(STUDIO_URL);
  await page.locator("#composer [type=file]").setInputFiles(MENU);
  await message.fill("make a site for my cafe");
  await look("home");
  await message.press("Enter");
  await page.getByRole("form", { name: "Check the details" }).getByLabel("Name", { exact: true }).fill("The Coper Kettle");
  await page.locator(".devices .phone:state(shown)").waitFor();
  await look("design");
  await press("Approve and build");
  await reachStatus("Preview ready");
  await preview.getByText("Crème brûlée").waitFor();
  await look("built");
}

/** @param {number} version */
async function publish(version) {
  await press("Publish");
  await see(`Publish version ${version}?`, "#transcript");
  await look(`question-${version}`);
  await press("Publish now");
  await reachStatus("Published");
  await look(`published-${version}`);
  const other = await visit((await page.locator('#transcript a[href*=".apps.localhost"]').last().getAttribute("href")) ?? assert.fail());
  const seen = `${await other.title()}\n${await other.locator("body").innerText()}`;
  await other.close();
  await page.bringToFront();
  return seen;
}

async function fixTheTypo() {
  await openTab("Preview");
  await press("Edit");
  await preview.locator("html[data-eveable-editing]").waitFor();
  await preview.locator("header .brand").click();
  await preview.locator("eveable-field:focus").waitFor();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("The Copper Kettle");
  await look("typing");
  await page.keyboard.press("Enter");
  await page.locator("#stage .toolbar").getByRole("button", { name: "Save", exact: true }).click();
  await see("Saved. Checking your changes");
  await look("saving");
  await reachStatus("Version 1 is live");
}

async function hearFromAClient() {
  await press("Share");
  await page.getByLabel("Who the link is for").fill("The baker");
  await press("Create a link");
  await see("The baker");
  await look("share");
  const link = await page.getByLabel("The new link").inputValue();
  await page.keyboard.press("Escape");
  const other = await visit(link);
  const dish = other.frameLocator("iframe:not(.arriving)").getByText("Crème brûlée");
  await dish.waitFor();
  await other.getByRole("button", { name: "Add comment" }).click();
  await dish.click();
  await other.getByLabel("Your comment").fill(REMARK);
  await other.getByLabel("Your name").fill("The baker");
  await other.getByRole("button", { name: "Send" }).click();
  await see("The baker left a comment.");
  await page.locator("#comments-button").click();
  await see(REMARK);
  await look("comment");
}

await run(async () => {
  await build();
  assert.match(await publish(1), /Coper Kettle.*Crème brûlée/s);
  await fixTheTypo();
  const fixed = await publish(2);
  assert.match(fixed, /Copper Kettle/);
  assert.doesNotMatch(fixed, /Coper/);
  await hearFromAClient();
}, STUDIO_SCREENSHOTS ? /blocked an inline style/ : undefined); // The driver adds one for each screenshot.
