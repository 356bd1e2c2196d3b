// An app with accounts: signing in inside the frame, accepting a finding, hosting it with its data, claiming it,
// restoring that data, watching it run, and taking it offline.
import assert from "node:assert/strict";
import { editOnThePage } from "./editing-app.mjs";
import { STUDIO_URL, askService, audit, confirm, message, openTab, page, press, preview, reachStatus, run, see } from "./harness.mjs";

/** @param {string} button */
async function enter(button) {
  await preview.getByLabel("Email").fill("member@example.com");
  await preview.getByLabel("Password").fill("long".repeat(3));
  await preview.getByRole("button", { name: button }).click();
  await preview.getByRole("heading", { name: "Hello, Member" }).waitFor();
}

async function signIn() {
  await preview.locator("a[href^='/sign-up']").click();
  await preview.getByLabel("Name").fill("Member");
  await enter("Create account");
  await preview.getByRole("button", { name: "Sign out" }).click();
  await enter("Sign in");
  await page.reload();
  await preview.getByRole("heading", { name: "Hello, Member" }).waitFor();
}

async function acceptTheFinding() {
  await openTab("Security");
  await see("Blocks publishing");
  await audit("finding");
  await press("Accept the risk…");
  await page.getByRole("dialog").getByRole("textbox").fill("Members are trusted.");
  await press("Accept");
  await see("Accepted: Members are trusted.");
  await press("Run the checks again");
  await reachStatus("Preview ready");
}

async function host() {
  await openTab("Publishing");
  for (const fold of ["keys", "connections"]) await page.locator(`#${fold} > summary`).click();
  await page.getByLabel("Name", { exact: true }).fill("GREETING_KEY");
  await page.getByLabel("Value", { exact: true }).fill("not shown again");
  await press("Set");
  await see("GREETING_KEY");
  await page.getByLabel("Allowed hosts").fill("api.example.com");
  await page.getByLabel("Allowed hosts").press("Enter");
  await see("Saved.", "#hosting");
  await page.locator("#panel").getByRole("button", { name: "Publish", exact: true }).click();
  await page.locator(".options").waitFor();
  await audit("publish");
  await page.locator(".options").getByRole("button", { name: "Publish with the preview's data" }).click();
  await see("Published version 1");
  await reachStatus("Published");
}

/** The account came along from the preview, where it was the first. Here only the link makes it the owner. */
async function claim() {
  await openTab("Publishing");
  await press("Make a one-time link");
  const link = (await page.getByRole("link", { name: "Become the owner" }).getAttribute("href")) ?? "";
  await see("Live", "#health");
  await page.getByText("The server's log", { exact: true }).click();
  await audit("deployments");

  const tab = await (page.context().browser() ?? assert.fail()).newPage({ userAgent: "Mozilla/5.0 (X11; Linux x86_64) Chrome/140" });
  await tab.goto(new URL(link).origin);
  await tab.getByLabel("Email").fill("member@example.com");
  await tab.getByLabel("Password").fill("long".repeat(3));
  await tab.getByRole("button", { name: "Sign in" }).click();
  await tab.getByText("You are a member.").waitFor();
  await tab.goto(link);
  await tab.getByRole("button", { name: /owner/ }).click();
  await tab.getByRole("button", { name: "Continue" }).click();
  await tab.getByText("You run this club.").waitFor();
  return tab;
}

/** @param {import("playwright-core").Page} tab signed in to the hosted app */
async function restore(tab) {
  const row = page.locator("#data form", { hasText: "The hosted app's data" });
  const [download] = await Promise.all([page.waitForEvent("download"), row.getByRole("link", { name: "Download" }).click()]);
  await tab.getByRole("button", { name: "Sign out" }).click();
  await tab.locator("a[href^='/sign-up']").click();
  await tab.getByLabel("Name").fill("Latecomer");
  await tab.getByLabel("Email").fill("late@example.com");
  await tab.getByLabel("Password").fill("long".repeat(3));
  await tab.getByRole("button", { name: "Create account" }).click();
  await tab.getByText("You are a member.").waitFor();

  await row.locator("input").setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("no dump") });
  await press("Replace the data");
  await row.locator(".outcome.bad").waitFor();
  await row.locator("input").setInputFiles(await download.path());
  await press("Replace the data");
  await see("Restored.", "#data");
  await page.locator("#data").scrollIntoViewIfNeeded();
  await audit("data", "#data");
  await tab.reload();
  await tab.getByRole("button", { name: "Sign in" }).waitFor();
}

async function watch() {
  const api = `/api/v1/sessions/${await page.locator("#project").getAttribute("data-id")}`;
  await openTab("Manage");
  await page.locator("#to-jobs").click();
  await press("Run now: Greet");
  await page.getByRole("dialog").getByRole("button", { name: "Run now" }).click();
  await see("Greeted everyone.", "#panel");

  await page.locator("#to-logs").click();
  const greetings = page.locator(".log-lines .error", { hasText: "Greeting with [redacted]" });
  await greetings.waitFor();
  await page.request.post(`${STUDIO_URL}${api}/apps/hosted/jobs/greet/run`);
  await greetings.nth(1).waitFor();
  await audit("manage-logs", "#panel");
  await press("Only errors");
  assert.equal(await page.locator(".log-lines li:not(.error):visible").count(), 0);
  await page.getByRole("navigation", { name: "Which app" }).getByRole("link", { name: "Preview" }).click();
  await see("Test data");
  await see("Ready in", ".log-lines");
  assert.equal(await greetings.count(), 0);

  /** @type {{ pages: { path: string, views: number, visits: number }[] }} */
  const { pages } = await (await page.request.get(`${STUDIO_URL}${api}/visits`)).json();
  console.log(JSON.stringify(pages));
  assert.deepEqual(pages.map(({ path }) => path).toSorted(), ["/", "/owner-link", "/sign-in", "/sign-up"]);
  assert.deepEqual(pages.find(({ path }) => path === "/sign-up"), { path: "/sign-up", views: 1, visits: 0 });
}

async function stopHosting() {
  await openTab("Publishing");
  await askService("see that it is hosted");
  await confirm("Take offline", "Yes, take it offline");
  await see("Publish this again", "#panel");
  await reachStatus("Preview ready");
}

await run(async () => {
  await page.goto(STUDIO_URL);
  await message.fill("A members' page with accounts.");
  await message.press("Enter");
  await press("Approve and build");
  await reachStatus("Checks failed");
  await signIn();
  await editOnThePage();
  await acceptTheFinding();
  await host();
  await restore(await claim());
  await watch();
  await stopHosting();
});
