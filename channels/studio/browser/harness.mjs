// What the browser tests share. browser_test.go starts the service and runs one script of this folder against it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { basename } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

const STEP_TIMEOUT_MS = 120_000;
const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 844 };

export const { STUDIO_URL = "", STUDIO_SCREENSHOTS, CHROMIUM, FIREFOX } = process.env;

/** Playwright from 1.65 on sends a command that Firefox 157 still lacks. */
async function launchFirefox() {
  const { firefox } = /** @type {typeof import("playwright-core")} */ (/** @type {unknown} */ (await import("playwright-for-firefox")));
  const firefoxUserPrefs = {
    "network.dns.disabled": true, // so that it reaches only loopback
    "fission.webContentIsolationStrategy": 0, // or the driver's mouse never gets into the preview's frame
    "ui.prefersReducedMotion": 1,
  };
  return firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, firefoxUserPrefs });
}

const browser = await (FIREFOX ? launchFirefox() : chromium.launch({ executablePath: CHROMIUM }));
export const page = await browser.newPage({ viewport: DESKTOP, reducedMotion: "reduce" });
page.setDefaultTimeout(Number(process.env.STUDIO_TIMEOUT_MS ?? STEP_TIMEOUT_MS));

/** @type {string[]} */
const faults = [];
page.on("pageerror", (error) => faults.push(`uncaught: ${error.message}`));
page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
page.on("request", (request) => {
  const { protocol, hostname } = new URL(request.url());
  if (protocol.startsWith("http") && !/^127\.0\.0\.1$|\.localhost$/.test(hostname)) faults.push(`loaded from outside: ${request.url()}`);
});

export const preview = page.frameLocator("iframe:not(.arriving)");
export const message = page.locator("#composer textarea");

/** @param {string} name */
export const press = (name) => page.getByRole("button", { name, exact: true }).click();
/** @param {string} name */
export async function openTab(name) {
  const tabs = page.getByRole("navigation", { name: "Workspace" });
  await tabs.waitFor();
  if (await tabs.locator("#more-tabs a", { hasText: name }).count()) await tabs.getByRole("button", { name: "More" }).click();
  await tabs.getByRole("link", { name }).click();
}
/** @param {string | RegExp} text */
export const see = (text, within = "body") => page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
/** @param {string} text */
export const reachStatus = (text) => see(text, "#project-title");

/** @param {string} text */
export async function say(text) {
  await message.fill(text);
  await message.press("Enter");
  await page.locator(".bubble", { hasText: text }).first().waitFor();
}

/**
 * Presses a button of the Publishing tab, and confirms in the chat.
 * @param {string} button
 * @param {string} option
 */
export async function confirm(button, option) {
  await page.locator("#panel").getByRole("button", { name: button }).click();
  await page.locator(".options").getByRole("button", { name: option }).click();
}

const SETTING_OR_TOOL = /\b[A-Za-z]+(?:_[A-Za-z]+)+\b/;
const JARGON = /\b(?:gates?|autofix|commit(?:s|ted)?|deploy\w*|vercel|sandbox|toolchain|operator|typecheck|environment)\b/i;

/** Holds that the screen has no word that only a programmer would know. */
export async function isPlain() {
  // Ids and addresses are not read as words.
  const shown = (await page.locator("body").innerText()).replace(/http\S+/g, "");
  assert.doesNotMatch(shown, SETTING_OR_TOOL);
  assert.doesNotMatch(shown, JARGON);
}

/**
 * Has the Go side do something, and waits until it has.
 * @param {string} what
 */
export async function askService(what) {
  console.log(`do: ${what}`);
  await once(process.stdin, "data");
}

/**
 * Holds the screen to axe-core's rules in both themes and at phone width, where it must not scroll sideways either.
 * @param {string} name
 * @param {string} scope the part that differs from a screen that was audited whole
 */
export async function audit(name, scope = "html") {
  if (await page.evaluate("!window.axe")) await page.evaluate(axe.source);
  for (const [look, colorScheme, size] of /** @type {const} */ ([["dark", "dark", DESKTOP], ["phone", "light", PHONE], ["light", "light", DESKTOP]])) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    // What is in the frame is the app's, and has its own gate.
    const rules = look === "dark" ? `runOnly: ["color-contrast", "link-in-text-block"],` : "";
    /** @type {import("axe-core").AxeResults} */
    const { violations } = await page.evaluate(`axe.run("${scope}", { ${rules} iframes: false, preload: false, resultTypes: ["violations"] }).then(({ violations }) => ({ violations }))`);
    for (const { id, nodes } of violations) faults.push(`${name}, ${look}: ${id} at ${nodes[0]?.html}: ${nodes[0]?.failureSummary}`);
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push(`${name}, ${look}: scrolls sideways`);
    if (STUDIO_SCREENSHOTS) await page.screenshot({ path: `${STUDIO_SCREENSHOTS}/${name}-${look}.png`, fullPage: true, caret: "initial" });
  }
}

/**
 * @param {() => Promise<void>} journey
 * @param {RegExp} [planted] matches the errors that the app in the preview is meant to throw
 */
export async function run(journey, planted) {
  try {
    await journey();
    assert.deepEqual(faults.filter((fault) => !planted?.test(fault)), []);
  } catch (error) {
    console.error(faults, await page.locator("body").innerText());
    if (STUDIO_SCREENSHOTS) await page.screenshot({ path: `${STUDIO_SCREENSHOTS}/failed-${basename(process.argv[1] ?? "")}.png` });
    throw error;
  } finally {
    await browser.close();
    process.stdin.destroy();
  }
}
