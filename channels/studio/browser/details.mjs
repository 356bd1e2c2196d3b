// With no model: an attached menu, the fields on the design card, an edit that is asked about, and placeholders before publishing.
import assert from "node:assert/strict";
import { STUDIO_URL, audit, message, page, press, preview, reachStatus, run, say, see } from "./harness.mjs";

const MENU = `# The Copper Kettle

14 Mill Lane, Ludlow SY8 1AB

Open Tuesday to Sunday, 9.00 - 17.00

All our eggs are free range.

## Coffee

- Flat white £3.20
- Mocha £3.50

## Food

- Soup - with warm bread - £6.50
- Cheese scone £2.75
`;

const form = page.getByRole("form", { name: "Check the details" });
/** @param {string} name */
const field = (name) => form.getByRole("textbox", { name, exact: true });
/** @param {string} name */
const values = (name) => field(name).evaluateAll((all) => all.map((input) => /** @type {HTMLInputElement} */ (input).value));

async function understand() {
  await page.goto(STUDIO_URL);
  const photo = await page.screenshot({ clip: { x: 500, y: 100, width: 440, height: 300 } });
  await page.locator("#composer [type=file]").setInputFiles([
    { name: "menu.md", mimeType: "text/markdown", buffer: Buffer.from(MENU) },
    { name: "front-door.png", mimeType: "image/png", buffer: photo },
  ]);
  await message.fill("make a site for my cafe, with reviews");
  await message.press("Enter");
  assert.equal(await field("Name").inputValue(), "The Copper Kettle");
  assert.equal(await field("Address").inputValue(), "14 Mill Lane, Ludlow SY8 1AB");
  assert.deepEqual(await values("Days"), ["Tuesday to Sunday"]);
  assert.deepEqual(await values("Item"), ["Flat white", "Mocha", "Soup", "Cheese scone"]);
  await page.waitForFunction(() => (document.querySelector("#details-title")?.getBoundingClientRect().top ?? 0) > 0);
  await audit("details", "#details");
}

async function correct() {
  await press("Add to About");
  await field("Name").fill("The Kettle");
  await page.keyboard.press("Tab");
  await see("The Kettle", "#project-title");
  await form.getByRole("button", { name: "Remove this item" }).nth(1).click();
  await form.getByRole("button", { name: "Add an item under this heading" }).first().press("Enter");
  await page.keyboard.type("Tea <b>");
  await page.keyboard.press("Tab");
  await page.keyboard.type("£2");
  await form.getByLabel("Where front-door.png goes").selectOption("In the gallery");

  await field("Email").fill("kettle at example");
  await press("Approve and build");
  await see("is not an email address", "#details");
  await audit("details-refused", "#details");
  await field("Email").fill("hello@kettle.example");

  // What was typed survives a message, also one that is not understood.
  await say("make it nicer");
  await see("I was not sure what you meant");
  await see("The design is unchanged");
  assert.equal(await field("Email").inputValue(), "hello@kettle.example");
}

async function approveWhileUnsaved() {
  await page.route("**/design/details", (route) => setTimeout(() => void route.continue(), 500));
  await field("Price").first().fill("£3.35");
  await press("Approve and build");
  await reachStatus("Preview ready");
  const menu = preview.locator("#menu");
  await menu.getByText("Tea <b>").waitFor();
  assert.deepEqual(await menu.locator(".value").allInnerTexts(), ["£3.35", "£2", "£6.50", "£2.75"]);
  await preview.locator("#about").getByText("All our eggs are free range.").waitFor();
  await preview.locator("#gallery").getByText("Front door").waitFor();
}

async function askInsteadOfGuessing() {
  await say("the soup is a bit dear");
  await page.getByRole("link", { name: "make the change on the page" }).waitFor();
  await page.locator("#edit[aria-pressed=true]").waitFor();
  await audit("unsure", "#transcript");
  await say("publish it");
  await see("Visitors would see these placeholders", ".question");
  await see("In their words", ".question");
  await audit("placeholders", "#transcript");
  await press("Publish now");
  await reachStatus("Published");
}

await run(async () => {
  await understand();
  await correct();
  await approveWhileUnsaved();
  await askInsteadOfGuessing();
});
