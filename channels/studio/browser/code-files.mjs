import assert from "node:assert/strict";
import { STUDIO_URL, askService, audit, page, press, run, see } from "./harness.mjs";

const { PROJECT = "", PASSWORD = "" } = process.env;
const address = `${STUDIO_URL}/projects/${PROJECT}/files`;
const text = page.locator(".cm-content");

/** @param {string} name */
const choose = (name) => page.locator("#code-tree").getByRole("link", { name }).click();
/** @param {string} path */
const seeOpen = (path) => page.getByRole("textbox", { name: `Code of ${path}` }).waitFor();

async function meetFilesThatAreNotText() {
  await page.goto(address);
  await see("This file is not here");
  await choose("latin.txt");
  await see("Download it");
  await choose("logo.png");
  await press("Rename the file");
  await page.getByLabel("Its path").fill("/public/logo.png");
  await page.keyboard.press("Enter");
  await see("Renamed", "#code-changes");
  await page.waitForFunction(() => document.querySelector("#code-image img")?.clientWidth === 40);
}

async function typeInALongFileAndDiscard() {
  await choose("long.ts");
  await seeOpen("long.ts");
  const began = Date.now();
  await page.keyboard.type("// twenty characters");
  console.log(`A key took ${(Date.now() - began) / 20} ms in a file of 480 KiB.`);
  await press("Discard the change to long.ts");
  await page.getByRole("dialog").getByRole("button", { name: "Discard" }).click();
  await text.getByText("twenty characters").waitFor({ state: "detached" });
}

async function typeWhileAVersionArrives() {
  await choose("notes #1.md");
  await seeOpen("notes #1.md");
  await page.keyboard.type("only");
  await askService("make another version");
  await see("This file has changed in version 2", "#code-note");
  await page.keyboard.type(" ");
  await audit("code-meanwhile", "#panel");
  await press("Save");
  await text.getByText("three").waitFor();
  await see("Version 3", ".code-foot");
}

async function readAsAViewer() {
  await askService("share it with a viewer");
  await page.goto(`${address}?file=${encodeURIComponent("notes #1.md")}&line=2`);
  await page.getByLabel("User name or email").fill("bo");
  await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await press("Sign in");
  await seeOpen("notes #1.md");
  await see("Read-only", ".code-head");
  await text.pressSequentially("oops");
  assert.doesNotMatch(await text.innerText(), /oops/);
  assert.equal(await page.locator("#code").getByRole("button", { name: /Save|New file|Rename|Delete/ }).count(), 0);
  await page.getByRole("searchbox").fill("only one");
  await see("1 line", "#code-found");
}

await run(async () => {
  for (const step of [meetFilesThatAreNotText, typeInALongFileAndDiscard, typeWhileAVersionArrives, readAsAViewer]) await step();
});
