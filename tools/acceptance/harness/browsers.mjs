// Lends tests browsers that hold nothing of anyone's. One that has loaded the app's scripts before is quicker than a new one,
// so each is wiped and lent again, unless a test has done to it what wiping would not undo.
import { site } from "./site.mjs";

/** @typedef {import("@playwright/test").Page} Page */

const WIPE_MS = 10_000;
// Methods of a page, its context and its clock whose effect outlasts a document.
const LASTING = /^(set(Viewport|Default|Extra|Geo|Offline|HTTP|Fixed|System|Storage)|emulate|expose|grant|add(Locator|Init)|install|pauseAt|fast|runFor)/;

/** Runs in the page. A click before React has taken over would be lost, so nothing can be clicked until then. */
function holdUntilHydrated() {
  const hold = new CSSStyleSheet();
  hold.replaceSync("body * { pointer-events: none !important }");
  document.adoptedStyleSheets = [hold];
  const attached = (/** @type {Element} */ node) => Object.keys(node).some((key) => key.startsWith("__react"));
  const ready = () => document.readyState === "complete" && (!("__next_f" in window) || attached(document.body));
  Object.assign(window, {
    hydrated: new Promise((resolve) => {
      const look = () => {
        if (!ready()) return void setTimeout(look, 10);
        requestIdleCallback(() => resolve(hold.replaceSync("")), { timeout: 500 });
      };
      look();
    }),
  });
}

/** Runs in the page. Fetching every link ahead is a third of a page load's work. Links that may act when fetched still are. */
function skipPrefetches() {
  const send = window.fetch;
  window.fetch = async (address, options) =>
    new Headers(options?.headers).has("next-router-prefetch") && !/\/api\/|(log|sign)-?out/i.test(String(address))
      ? new Response(null, { status: 204 })
      : send(address, options);
}

/** @type {Page[]} */
const spare = [];
/** @type {WeakSet<Page>} */
const spent = new WeakSet();

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {import("@playwright/test").BrowserContextOptions["storageState"]} [storageState]
 * @returns {Promise<Page>}
 */
export async function borrow(browser, storageState) {
  const page = (!storageState && spare.pop()) || (await make(browser, storageState));
  page.on("response", (response) => {
    const cached = /max-age=[1-9]/.test(response.headers()["cache-control"] ?? "");
    if (cached && !response.url().includes("/_next/static/")) spent.add(page);
  });
  return page;
}

/** @param {Page} page */
export async function giveBack(page) {
  const late = new Promise((resolve) => setTimeout(resolve, WIPE_MS, false).unref());
  const wiped = !spent.has(page) && page.context().pages().length === 1 && (await Promise.race([wipe(page).catch(() => false), late]));
  if (wiped) spare.unshift(page);
  else await page.context().close();
}

/** @type {typeof borrow} */
async function make(browser, storageState) {
  const context = await browser.newContext({ storageState });
  await context.addInitScript(holdUntilHydrated);
  await context.addInitScript(skipPrefetches);
  const page = await context.newPage();
  for (const thing of /** @type {Record<string, any>[]} */ ([page, context, context.clock])) {
    for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(thing)).filter((each) => LASTING.test(each))) {
      const method = thing[name].bind(thing);
      thing[name] = (/** @type {unknown[]} */ ...given) => (spent.add(page), method(...given));
    }
  }
  return page;
}

/** @param {Page} page */
async function wipe(page) {
  if (page.url() !== "about:blank" && !page.url().startsWith(site.origin)) return false;
  await page.evaluate(() => location.protocol === "about:" || sessionStorage.clear());
  await page.mouse.move(0, 0);
  await page.goto("about:blank");
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", { origin: site.origin, storageTypes: "all" });
  await session.send("Page.resetNavigationHistory");
  await session.detach();
  await page.context().clearCookies();
  await page.removeAllListeners(undefined, { behavior: "ignoreErrors" });
  Object.assign(page, { account: undefined });
  return true;
}
