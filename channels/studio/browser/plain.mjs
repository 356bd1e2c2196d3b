// From an empty studio with no key to a published site, and back offline, with no setting's name or jargon on any screen.
import assert from "node:assert/strict";
import { STUDIO_URL, audit, isPlain, message, openTab, page, press, preview, reachStatus, run, see } from "./harness.mjs";

const transcript = page.locator("#transcript");
const heading = preview.getByRole("heading", { level: 1 });

/**
 * Does something that starts a turn, and waits for that turn to end with some words.
 * @param {() => Promise<void>} act
 * @param {string | RegExp} words
 */
async function turn(act, words) {
  const before = await transcript.locator(".block").count();
  await act();
  await transcript.locator(`.block:nth-child(n + ${before + 2})`).getByText(words).filter({ visible: true }).first().waitFor();
  await page.locator("#composer-state button").waitFor({ state: "detached" });
  await isPlain();
}

/** @type {(text: string, words: string | RegExp) => Promise<void>} */
const ask = (text, words) => turn(() => message.fill(text).then(() => message.press("Enter")), words);
/** @type {(option: string, words: string | RegExp) => Promise<void>} */
const choose = (option, words) => turn(() => press(option), words);

/** @param {string} address */
async function whatVisitorsGet(address) {
  const tab = await (page.context().browser() ?? assert.fail()).newPage();
  await tab.goto(address);
  const text = await tab.locator("h1").innerText();
  await tab.close();
  return text;
}

async function build() {
  await page.goto(STUDIO_URL);
  await isPlain();
  await message.fill("Build a kanban board app with accounts");
  await message.press("Enter");
  await transcript.locator('a[href="/settings#model"]').waitFor();
  await isPlain();
  await ask("A one-page site for a bakery called Crumb, with a contact form", "Approve and build");
  await choose("Approve and build", "Preview ready, not published.");
  assert.equal(await page.locator(".step:visible").count(), 0, "a finished turn is one line");
  await audit("plain-built");
}

async function publish() {
  await turn(() => press("Publish"), /Anyone who can reach its address can open it.*only on the computer/);
  await audit("plain-question", ".chat");
  await choose("Publish now", "Published and verified.");
  await reachStatus("Published");
  return (await transcript.locator('a[href*=".apps.localhost"]').last().getAttribute("href")) ?? assert.fail();
}

await run(async () => {
  await build();
  const first = await heading.innerText();
  const address = await publish();
  await ask('Change the headline to "Second words"', "Preview ready");
  await ask("publish", "Publish version 2?");
  await choose("Publish now", "Published and verified.");
  await ask('Change the headline to "Third words"', "Preview ready");
  await ask("undo", "Went back to version 2");
  await heading.filter({ hasText: "Second words" }).waitFor();
  await ask("undo", "Went back to version 1");
  await heading.filter({ hasText: first }).waitFor();
  await ask("undo", "no earlier change");

  await ask("roll back", "Roll back to version 1?");
  assert.equal(await whatVisitorsGet(address), "Second words");
  await choose("Yes, roll back", "Version 1 is live.");
  assert.equal(await whatVisitorsGet(address), first);
  await ask("roll back", "none to go back to");
  await ask("Is it online?", "Version 1 is published.");

  await ask("Where does my Stripe key go?", "Keys and secrets");
  await transcript.getByRole("link", { name: "Publishing tab" }).last().click();
  await see("Keys and secrets", "#panel");
  await isPlain();
  await audit("plain-publishing");
  await page.locator("#connections > summary").click();
  await page.locator('#panel a[href="/settings#vercel"]').waitFor();
  await openTab("Inbox");
  await see("No messages", "#panel");

  await ask("take it offline", "Nobody can open it");
  await choose("Yes, take it offline", "Taken offline.");
  assert.match(await whatVisitorsGet(address), /Nothing is published/);
  for (const summary of await page.locator(".timeline > summary").all()) await summary.click();
  await isPlain();
});
