import assert from "node:assert/strict";
import { STUDIO_URL, askService, audit, openTab, page, press, preview, run, say, see } from "./harness.mjs";

const { PROJECT = "" } = process.env;
const address = `${STUDIO_URL}/projects/${PROJECT}`;
const text = page.locator(".cm-content");
const activeLine = page.locator(".cm-activeLine");
const query = page.getByRole("searchbox", { name: "Search the files" });
const changes = page.getByRole("list", { name: "Your changes" });

/** @param {string} path */
const seeOpen = (path) => page.getByRole("textbox", { name: `Code of ${path}` }).waitFor();
/** @param {string} path */
const openFile = (path) => page.locator(`#code-tree a[href="?file=${path}"]`).click().then(() => seeOpen(path));

/** @param {string} path @param {string} verb */
async function givePath(path, verb) {
  await page.getByLabel("Its path").fill(path);
  await page.getByRole("dialog").getByRole("button", { name: verb }).click();
}

/** @param {string} content */
async function replaceAll(content) {
  await text.press("ControlOrMeta+a");
  await page.keyboard.insertText(content);
}

async function openAtALine() {
  let loaded = false;
  page.on("request", (request) => (loaded ||= request.url().endsWith("/codemirror.js")));
  await page.goto(address);
  await preview.getByText("Bread worth waking for").waitFor();
  assert.equal(loaded, false);
  await page.goto(`${address}/files?file=app/not-found.tsx&line=3`);
  await seeOpen("app/not-found.tsx");
  assert.equal(await page.locator(".cm-activeLineGutter").innerText(), "3");
}

async function meetTheRules() {
  await openFile("package.json");
  await see("ask for one in the chat", "#code-note");
  await page.keyboard.type("oops");
  assert.doesNotMatch(await text.innerText(), /oops/);
  await audit("code-read-only", "#panel");
  await press("New file");
  await givePath(".env", "Create");
  await see("environment files hold secrets");
  await givePath("app/page.tsx", "Create");
  await see("There is already a file");
}

async function mendATypeError() {
  await givePath("lib/hours.ts", "Create");
  await seeOpen("lib/hours.ts");
  await replaceAll('/* ☕😀 */ export const opens: number = "six";\n');
  await see("1 type error", "#code-status");
  await see("Type 'string' is not assignable to type 'number'.", "#code-problems");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "opens");
  await page.keyboard.press("ControlOrMeta+f");
  await page.locator(".cm-lintRange-error").hover();
  await page.locator(".cm-diagnostic").waitFor();
  await audit("code-error", "#panel");
  const began = Date.now();
  await replaceAll("export const opens: number = 6;\n");
  await see("No type errors", "#code-status");
  console.log(`A type check took ${Date.now() - began} ms from the last key.`);
}

async function searchAndEdit() {
  await page.keyboard.press("ControlOrMeta+Shift+f");
  await page.keyboard.type("OPENS: n");
  await see("1 line", "#code-found");
  await query.fill("write to us");
  const match = page.locator("#code-results a", { hasText: "Write to us" }).first();
  await match.waitFor();
  await audit("code-search", "#panel");
  await match.press("Enter");
  await activeLine.getByText("Write to us").waitFor();
  await page.keyboard.type("Drop us a line");
  await query.fill("");
}

async function keepWhatWasTyped() {
  await openTab("Versions");
  await openTab("Files");
  await activeLine.getByText("Drop us a line").waitFor();
  await page.reload();
  await text.getByText("Drop us a line").waitFor();
  assert.equal(await changes.getByRole("link").count(), 2);
}

async function saveBehindATurn() {
  await say("Make the headline about warm loaves");
  await page.keyboard.press("ControlOrMeta+s");
  await see("Saving", "#code-changes");

  // These are made while that save waits, and go in the next.
  await changes.getByRole("link", { name: "hours.ts" }).click();
  await seeOpen("lib/hours.ts");
  await replaceAll("export const opens: number = 7;\n");
  await press("Rename the file");
  await givePath("lib/opening.ts", "Rename");
  await seeOpen("lib/opening.ts");
  await openFile("README.md");
  await press("Delete the file");
  await see("Deleted", "#code-changes");
  await page.keyboard.press("ControlOrMeta+s");
  await openTab("Preview");
  await askService("let the model answer");
  await preview.getByText("Drop us a line").first().waitFor();
  await preview.getByText("Warm loaves from six").waitFor();
  await openTab("Files");
  await see("Version 4", ".code-foot");
  await changes.waitFor({ state: "hidden" });
}

async function browseOnAPhone() {
  await page.setViewportSize({ width: 390, height: 844 });
  await press("All files");
  await openFile("app/page.tsx");
  assert.equal(await query.isVisible(), false);
}

await run(async () => {
  for (const step of [openAtALine, meetTheRules, mendATypeError, searchAndEdit, keepWhatWasTyped, saveBehindATurn, browseOnAPhone]) await step();
});
