// Usage: node visit.mjs JOURNEY PREVIEW_URL create|check [SCREENSHOT]
import { chromium } from "playwright-core";

const [journey, url, phase, screenshot] = process.argv.slice(2);
const user = await import(`./${journey}/user.mjs`);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-background-networking"] });
try {
  const page = await browser.newPage({ baseURL: url, viewport: { width: 1280, height: 860 } });
  page.setDefaultTimeout(180_000); // a rebuilt sandbox builds the app first
  await page.goto(phase === "create" ? "/sign-up" : "/sign-in", { waitUntil: "networkidle" });
  page.setDefaultTimeout(30_000);
  if (phase === "create") await page.locator("[name=name]").fill("Test User");
  await page.locator("[name=email]").fill("user@example.com");
  await page.locator("[name=password]").fill("a long enough phrase");
  await page.keyboard.press("Enter");
  await page.waitForURL((address) => !address.pathname.startsWith("/sign-"), { waitUntil: "networkidle" });
  if (phase === "create") {
    await user.create(page);
    await page.reload();
  }
  await user.check(page);
  if (screenshot) await page.screenshot({ path: screenshot });
} finally {
  await browser.close();
}
