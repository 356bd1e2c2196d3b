import assert from "node:assert/strict";
import { audit, message, openTab, page, press, run, see, STUDIO_URL } from "./harness.mjs";

const chooser = page.locator("#composer [type=file]");
const fixture = (/** @type {string} */ name) => `${process.env.FILES}/${name}`;
const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><style>path{fill:#8a3b12}</style>
  <path d="M4 9h13v6a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5zM17 10h4v6h-4zM8 3h2v4H8zM12 3h2v4h-2z"/><script>throw new Error("ran")</script></svg>`;

async function brand() {
  await page.goto(STUDIO_URL);
  await page.getByRole("link", { name: "Brand" }).click();
  await page.getByLabel("Name").fill("Kettle & Co");
  await page.locator("#brand [type=file]").setInputFiles({ name: "logo.svg", mimeType: "image/svg+xml", buffer: Buffer.from(LOGO) });
  await page.getByLabel("Main", { exact: true }).fill("coppery");
  await press("Save");
  await see("is not a colour");
  await page.getByLabel("Main", { exact: true }).fill("8A3B12");
  await page.getByLabel("Pick the Page colour").fill("#fffaf3");
  await page.getByLabel("Font for headings").selectOption("Fraunces");
  await page.getByLabel("Name").press("Enter");
  await see("Saved.");
  await page.reload();
  assert.equal(await page.getByLabel("Main", { exact: true }).inputValue(), "#8a3b12");
  await page.getByAltText("The logo").evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
  await audit("brand");
}

async function menu() {
  await page.goto(STUDIO_URL);
  await chooser.setInputFiles(fixture("scan.pdf"));
  await message.press("Enter");
  await see("as a scan does");
  await audit("material-refused", "#composer");
  await press("Remove scan.pdf");
  await chooser.setInputFiles(fixture("columns.pdf"));
  await message.press("Enter");
  await press("Approve and build");
  await page.getByRole("button", { name: "Try again" }).waitFor(); // The site is written, and this test has no sandbox to build it.
}

async function instructions() {
  await chooser.setInputFiles(fixture("stock.xlsx"));
  await message.fill("What can you do with this?");
  await message.press("Enter");
  await page.locator(".bubble").getByRole("link", { name: "stock.xlsx" }).waitFor();
  await openTab("Instructions");
  await see("00004", "#panel");
  await page.locator("summary", { hasText: "columns.pdf" }).click();
  await see("Crème brûlée", "#panel");
  await page.getByRole("textbox", { name: "Instructions" }).fill("Call them guests.");
  await press("Save");
  await see("Saved.");
  await audit("instructions");
}

await run(async () => {
  for (const part of [brand, menu, instructions]) await part();
});
