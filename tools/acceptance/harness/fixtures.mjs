// What every test is given, beside Playwright's own `page`, which is a visitor who is not signed in:
//   signIn(role, number = 1)  a page in a browser of its own, signed in as that role's account; `page.account` says who
//   reopen(page, path?)       the same person in a fresh browser, which shows only what the app really stored
//   picture                   a small PNG for setInputFiles
// A test also fails if a page throws or the server answers 500.
import { test as base } from "@playwright/test";
import { signIn } from "./accounts.mjs";
import resetDatabase from "./database.mjs";
import { runJob } from "./jobs.mjs";
import { countMail, readMail } from "./mail.mjs";
import * as files from "./files.mjs";
import { pay } from "./payments.mjs";
import { followRenames } from "./renamed.mjs";
import { site } from "./site.mjs";
import { Watcher } from "./watcher.mjs";

export { expect } from "./renamed.mjs";

// For the app's features. A test uses these with no import.
Object.assign(globalThis, { readMail, countMail, runJob, pay, ...files });

/** @typedef {import("@playwright/test").Page & {account?: import("./accounts.mjs").Account & {role: string, number: number}}} Page */
/**
 * @typedef {object} Fixtures
 * @property {Watcher} watcher
 * @property {(role: string, number?: number) => Promise<Page>} signIn
 * @property {(page: Page, path?: string) => Promise<Page>} reopen
 * @property {{name: string, mimeType: string, buffer: Buffer}} picture
 */

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAEUlEQVR42mM4EaCBFTEMLQkAaplQAbIh774AAAAASUVORK5CYII=";

/** @param {Watcher} watcher @param {Page} visitor */
async function openAgain(watcher, visitor) {
  // Without a database, the browser's own storage is where the app is meant to keep things.
  if (!site.databaseUrl) return watcher.open(await visitor.context().storageState({ indexedDB: true }));
  const page = await watcher.open();
  await page.context().addCookies(await visitor.context().cookies());
  return page;
}

/** @type {Parameters<typeof base.extend<Fixtures>>[0]} */
const fixtures = {
  watcher: async ({ browser }, use, testInfo) => {
    await followRenames(browser);
    await resetDatabase();
    const watcher = new Watcher(browser);
    await use(watcher);
    await watcher.finish(testInfo);
  },
  page: async ({ watcher }, use) => use(await watcher.open()),
  signIn: ({ watcher }, use) =>
    use(async (role, number = 1) => {
      const page = await watcher.open();
      return Object.assign(page, { account: { ...(await signIn(page.context(), site, role, number)), role, number } });
    }),
  reopen: ({ watcher, signIn }, use) =>
    use((old, path) =>
      base.step("reopen", async () => {
        await watcher.writesDone();
        const page = old.account ? await signIn(old.account.role, old.account.number) : await openAgain(watcher, old);
        await page.goto(path ?? old.url());
        watcher.reopened.add(page);
        return page;
      }),
    ),
  picture: { name: "picture.png", mimeType: "image/png", buffer: Buffer.from(PNG, "base64") },
};

export const test = base.extend(fixtures);
