// A direction is chosen by keyboard, outlasts a reload, a revision and a corrected name, and is then built pixel for pixel.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { STUDIO_SCREENSHOTS, STUDIO_URL, audit, message, page, press, reachStatus, run, say } from "./harness.mjs";

const SIZES = [{ width: 1280, height: 800 }, { width: 390, height: 844 }];

const radios = page.getByRole("radiogroup", { name: "Choose a look" }).getByRole("radio");
const drawn = () => page.waitForFunction(() => document.querySelectorAll("first-screen:state(shown)").length === 5);
const session = () => `${STUDIO_URL}/api/v1/sessions/${new URL(page.url()).pathname.split("/")[2]}`;
/** @param {string} path */
const read = async (path) => (await fetch(session() + path)).json();

/**
 * What a visitor sees of a page before scrolling, at each size.
 * @param {string} address
 * @param {string} name
 */
async function firstScreens(address, name) {
  const tab = await page.context().browser()?.newPage({ reducedMotion: "reduce" });
  assert.ok(tab);
  await tab.goto(address);
  const pictures = [];
  for (const size of SIZES) {
    await tab.setViewportSize(size);
    const picture = await tab.screenshot();
    if (STUDIO_SCREENSHOTS) writeFileSync(`${STUDIO_SCREENSHOTS}/${name}-${size.width}.png`, picture);
    pictures.push(picture);
  }
  await tab.close();
  return pictures;
}

await run(async () => {
  await page.goto(STUDIO_URL);
  await message.fill("A website for a bakery in Leeds called Crumb, with a menu and opening hours");
  await message.press("Enter");
  await drawn();
  assert.ok(await radios.first().isChecked());

  await radios.first().focus();
  await page.keyboard.press("ArrowRight");
  await page.locator('direction-choice[data-chosen="2"]').waitFor();
  assert.ok(await radios.nth(1).evaluate((radio) => radio === document.activeElement), "the focus stays");
  await page.reload();
  assert.ok(await radios.nth(1).isChecked(), "after a reload");
  await drawn();
  await audit("directions");

  await say("add an FAQ");
  await page.waitForFunction(() => document.querySelectorAll(".design").length === 2);
  assert.ok(await radios.nth(1).isChecked(), "after a revision");

  const thumbnail = page.locator("direction-choice first-screen").last();
  const before = await thumbnail.getAttribute("data-src");
  await page.locator("#details [name=name]").fill("Crumb & <Co>");
  await page.keyboard.press("Tab");
  await thumbnail.and(page.locator(`:not([data-src="${before}"])`)).waitFor();
  assert.match(await (await fetch(STUDIO_URL + (await thumbnail.getAttribute("data-src")))).text(), /Crumb &amp; &lt;Co&gt;/);

  const { directions } = await read("/directions");
  const passedOver = await firstScreens(STUDIO_URL + directions[1].screenUrl, "passed-over");
  const shown = await firstScreens(STUDIO_URL + directions[2].screenUrl, "shown");
  assert.deepEqual((await read("/versions")).versions, [], "looking builds nothing");

  // Approving at once, while the choice is still on its way, builds that choice.
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => void page.route("**/directions/chosen", resolve));
  await radios.nth(2).check();
  await press("Approve and build");
  await (await held).continue();
  await reachStatus("Preview ready");

  const built = await firstScreens((await read("")).previewUrl, "built");
  for (const [index, picture] of built.entries()) {
    assert.ok(shown[index]?.equals(picture), `the built site differs from what was shown at ${SIZES[index]?.width} px`);
    assert.ok(!passedOver[index]?.equals(picture));
  }
});
