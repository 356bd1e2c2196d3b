// A site from prompt to download and to production, and every tab on the way.
import assert from "node:assert/strict";
import { STUDIO_URL, askService, audit, confirm, message, openTab, page, press, preview, reachStatus, run, say, see } from "./harness.mjs";

const heading = preview.getByRole("heading", { level: 1 });

async function design() {
  await page.goto(STUDIO_URL);
  await press("Plant shop");
  await message.press("Enter");
  await press("Revise design");
  await see("What should change in the design?");
  await say("Make it feel calmer.");
  await see("Calmer now");
  await page.locator(".devices .phone:state(shown)").waitFor();
  await audit("approval");
}

async function build() {
  await press("Approve and build");
  await see("Building it");
  await message.fill("half a thought");
  await page.reload();
  assert.equal(await message.inputValue(), "half a thought");
  await page.locator("summary", { hasText: "Saving a version" }).click();
  await message.focus();
  await reachStatus("Preview ready");
  assert.equal(await page.locator(".step .log:visible").count(), 1, "the open log stays open");
  assert.ok(await message.evaluate((box) => box === document.activeElement), "the focus stays");
  await page.locator("summary", { hasText: "Saving a version" }).click();
  return heading.innerText();
}

async function clickToEdit() {
  await press("Select");
  await heading.hover();
  await heading.click();
  await page.locator(".chip", { hasText: "h1" }).waitFor();
  await say("Say that we deliver.");
  await see("Checking version 2");
  await press("Stop");
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await audit("stopped");
  await press("Resume");
  await heading.filter({ hasText: "Good plants, at your door" }).waitFor();
  await reachStatus("Preview ready");
  await page.waitForFunction(() => document.querySelectorAll("iframe").length === 1);
  await openTab("Preview");
  await audit("preview");
}

async function writeToTheOwner() {
  await press("Phone");
  assert.equal((await page.locator("iframe").boundingBox())?.width, 390);
  await press("Desktop");
  await preview.locator("[name=name]").fill("A visitor");
  await preview.locator("[name=email]").fill("visitor@example.com");
  await preview.locator("[name=message]").fill("Do you stock <b>ferns</b>?");
  await preview.locator("[name=email]").press("Enter");
  await preview.locator("[data-status=sent]").waitFor();
}

async function visitTabs() {
  await heading.evaluate(() => (document.body.dataset.mark = "same page"));
  for (const [tab, text] of Object.entries({
    Screenshots: "What the browser saw", Inbox: "Do you stock <b>ferns</b>?", Cost: "By role", Security: "No findings", Versions: "at your door",
  })) {
    await openTab(tab);
    await see(text, "#panel");
    await audit(tab.toLowerCase(), "#panel");
  }
  assert.equal(await preview.locator("body").getAttribute("data-mark"), "same page", "the frame outlasts the tabs");
}

async function promoteAndRollBack() {
  await askService("set a Vercel token");
  await openTab("Publishing");
  await confirm("Publish", "Deploy a preview");
  await reachStatus("Published");
  await confirm("Promote", "Promote to production");
  await see("Promoted version 3", "#panel");
  await confirm("Publish", "Publish to production");
  await confirm("Roll back to this", "Yes, roll back");
  await see("Rolled back to version 3", "#panel");
  await reachStatus("Published");
  await openTab("Publishing");
  await audit("rolled-back", "#panel");
}

await run(async () => {
  await design();
  const original = await build();
  await clickToEdit();
  await writeToTheOwner();
  await visitTabs();

  await page.getByRole("link", { name: "Version 1" }).click();
  await press("Restore");
  await see("Restored version 1.", "#panel");
  await reachStatus("Preview ready");
  await openTab("Preview");
  await heading.filter({ hasText: original }).waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download" }).click()]);
  await download.saveAs(process.env.DOWNLOAD ?? "");

  await promoteAndRollBack();

  await page.getByRole("link", { name: "Eveable" }).click();
  await page.locator(".thumbnail img").evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
  await audit("projects");
});
