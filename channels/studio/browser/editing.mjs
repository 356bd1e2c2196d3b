// A site is edited on the page: words, pictures, theme, sections and placeholders. What is saved is what was shown.
import assert from "node:assert/strict";
import { audit, message, openTab, page, press, preview, reachStatus, run, see, STUDIO_URL } from "./harness.mjs";

const { PROJECT, PICTURE = "" } = process.env;
const address = `${STUDIO_URL}/projects/${PROJECT}`;
const [field, card, panel] = [preview.locator("eveable-field"), page.locator("#inspector"), page.locator("#editor-panel")];
const heading = preview.getByRole("heading", { level: 1 });

/** @param {string} name */
const tool = (name) => page.locator("#stage .toolbar").getByRole("button", { name, exact: true }).click();
/** @param {string} selector @param {string} text */
const shows = (selector, text) => preview.locator(selector).getByText(text, { exact: true }).first().waitFor();
/** @param {string} selector @param {string[]} texts */
const lists = (selector, texts) => preview.locator("body").evaluate(async (_, [selector, wanted]) => {
  const found = () => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility()).map((one) => one.id || one.textContent).join();
  for (let tries = 0; found() !== wanted && tries < 400; tries++) await new Promise((resolve) => setTimeout(resolve, 25));
  if (found() !== wanted) throw new Error(`${selector} is ${found()}, not ${wanted}`);
}, [selector, texts.join()]);

/** @param {string} text */
async function typeOver(text) {
  await preview.locator("eveable-field:focus").waitFor();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
  await field.waitFor({ state: "detached" });
}

/** @param {string} button @param {string | { name: string, mimeType: string, buffer: Buffer }} file */
async function choose(button, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), card.getByRole("button", { name: button }).click()]);
  await chooser.setFiles(file);
}

async function words() {
  await tool("Edit");
  await see("Click any text");
  await preview.locator("html[data-eveable-editing]").waitFor();
  await heading.click();
  await typeOver("");
  await see("That cannot be left empty");
  await shows("h1", "Bread worth wakng for");
  await heading.click();
  await typeOver("Bread worth waking for");
  await preview.getByText("Sold by noon.").click();
  await typeOver("Sold by <b>ten</b>.");
  await preview.locator("header .brand").click();
  await typeOver("Rye & Shine");
  await shows("footer", "Rye & Shine");
  await choose("Choose a logo", PICTURE);
  await preview.locator("header img").waitFor();

  await preview.locator("#menu h2").click();
  await typeOver("From the oven");
  await lists("header .wrap > nav a", ["Menu", "Hours", "Story", "Contact"]);
  await tool("Undo");
  await shows("#menu", "Menu");
  await tool("Redo");
  await shows("#menu", "From the oven");
}

async function byKeyboard() {
  await preview.getByText("Rye", { exact: true }).click();
  await field.waitFor();
  await page.keyboard.type("mistake");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await typeOver("£4.50");
  await page.keyboard.press("Tab");
  await page.locator("#inspector:focus").waitFor();
  await audit("editing");
  await card.getByRole("button", { name: "Move down" }).press("Enter");
  await lists("#menu .title", ["Spelt", "Rye", "Bun"]);
  await card.getByRole("button", { name: "Add an item" }).press("Enter");
  await typeOver("Seeded");
  await lists("#menu .groups > :first-child .title", ["Spelt", "Rye", "Seeded"]);
}

async function pictures() {
  await preview.locator("#top img").click();
  await choose("Replace", { name: "notes.png", mimeType: "image/png", buffer: Buffer.from("not a picture") });
  await see("notes.png is damaged");
  await choose("Replace", PICTURE);
  await card.getByLabel("What it shows").fill("Our oven");
  await preview.locator("#top img[src^='data:image/png']").waitFor();
}

async function theme() {
  await tool("Theme");
  await panel.getByLabel("Main", { exact: true }).fill("A31");
  await panel.getByRole("group", { name: "Font of headings" }).getByLabel("Oswald").check();
  await panel.getByRole("group", { name: "Corners" }).getByRole("radio").first().check();
  await preview.locator("#top .button").evaluate(async (button) => {
    const has = () => getComputedStyle(button).backgroundColor === "rgb(170, 51, 17)" && [...document.fonts].some(({ family }) => family.includes("Oswald"));
    while (!has()) await new Promise((resolve) => setTimeout(resolve, 25));
  });
  await audit("editing-theme", "#editor-panel");
}

async function sections() {
  await tool("Sections");
  await press("Move up: “When we are open”");
  await lists("section", ["top", "hours", "menu", "story", "contact"]);
  await press("Remove: “Since 1998”");
  await lists("header .wrap > nav a", ["Hours", "Menu", "Contact"]);
  await panel.getByText("Add a section").click();
  await panel.locator(".kinds").getByRole("button", { name: /^Questions|^FAQ/ }).click();
  await preview.locator("#faq .disclosure").first().waitFor();
  await typeOver("Good to know");
  await panel.locator("[data-target='/sections/faq'] > .part").dragTo(panel.locator("[data-target='/sections/menu'] > .part"), { targetPosition: { x: 20, y: 4 } });
  await lists("section", ["top", "hours", "faq", "menu", "contact"]);
  await audit("editing-sections", "#editor-panel");
}

async function placeholders() {
  await page.getByRole("button", { name: /^Details/ }).click();
  await audit("editing-details", "#editor-panel");
  await panel.getByLabel(/^\s*Address/).fill("Unit 4, The Old Dairy");
  await panel.getByLabel("Email").fill("no address");
  await page.keyboard.press("Enter");
  await see("Change it, or undo it.");
  await tool("Save");
  await see("Not saved.");
  await panel.getByLabel("Email").fill("");
  await panel.getByRole("button", { name: /^Saturday/ }).click();
  await typeOver("8 to 1");
  await press("Keep as it is: “Weekdays”");
  await shows("footer", "Unit 4, The Old Dairy");
  await lists(":is(footer, #hours) .placeholder", []);
}

/** The words that a visitor would read, and the look. */
const content = () => preview.locator("body").evaluate((body) => ({
  words: [...body.querySelectorAll("section :is(h1, h2, .title, .value, .prose, dd bdi), .brand")].map((one) => one.textContent),
  look: ["backgroundColor", "borderRadius"].map((name) => Object(getComputedStyle(body.querySelector(".button") ?? body))[name]),
  photos: [...body.querySelectorAll("img")].filter((image) => !/^data:image\/svg|\/art\//.test(image.src)).length,
  tones: [...body.querySelectorAll("section")].map((section) => section.dataset.tone),
  font: getComputedStyle(body.querySelector("h1") ?? body).fontFamily,
}));

async function reloadAndSave() {
  const shown = await content();
  const warnings = [];
  page.on("dialog", (dialog) => warnings.push(dialog.type()) && dialog.accept());
  await page.reload();
  await heading.waitFor();
  assert.equal(warnings.length, 1);
  assert.deepEqual(await content(), shown, "a reload keeps the changes");

  await page.locator("iframe").evaluate((frame) => frame.setAttribute("data-old", ""));
  await heading.evaluate((h1) => new MutationObserver(() => reportError(new Error("The page flashed back"))).observe(h1, { subtree: true, characterData: true }));
  await preview.locator("footer").scrollIntoViewIfNeeded();
  await press("Publish");
  await page.getByRole("dialog", { name: "Save your changes first?" }).getByRole("button", { name: "Save" }).click();
  await see("Saved. Checking your changes");
  await press("Stop");
  await see("The save did not go through");
  await audit("editing-stopped", "#stage");
  await tool("Save");
  await page.locator("iframe[data-old]").waitFor({ state: "detached" });
  assert.deepEqual(await content(), shown, "the build is what was shown");
  assert.ok(await heading.evaluate(() => scrollY > 0), "the new version is scrolled as the old one was");
  await reachStatus("Preview ready");
}

async function linkAndDiscard() {
  await page.goto(`${address}?edit=/sections/hours/items/0/value`);
  await typeOver("Never");
  await openTab("Versions");
  await openTab("Preview");
  const versions = `${STUDIO_URL}/api/v1/sessions/${PROJECT}/versions`;
  const edits = [{ op: "text", target: "/sections/contact/heading", text: "Say hello" }];
  assert.ok((await page.request.post(`${versions}/${await page.locator("#stage-state").getAttribute("data-version")}/edits`, { data: { edits } })).ok());
  await see("A newer version is ready");
  await shows("#hours", "Never");
  await tool("Discard");
  await page.getByRole("dialog").getByRole("button", { name: "Discard" }).click();
  await shows("#contact", "Say hello");
  await shows("#hours", "7 to 2");
  await preview.locator("html[data-eveable-editing]").waitFor();
  await reachStatus("Preview ready");

  await preview.locator("#hours h2").click();
  await card.getByRole("button", { name: "Ask in the chat" }).click();
  await page.locator(".chip", { hasText: "When we are open" }).waitFor();
  assert.ok(await message.evaluate((box) => box === document.activeElement));
}

await run(async () => {
  await page.goto(address);
  await heading.waitFor();
  await openTab("Preview");
  for (const step of [words, byKeyboard, pictures, theme, sections, placeholders, reloadAndSave, linkAndDiscard]) await step();
});
