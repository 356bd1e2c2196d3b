// Editing the app of app.mjs on its page. It is a part of that journey, so that it needs no build of its own.
import { openTab, page, preview } from "./harness.mjs";

const card = page.locator("#inspector");
const edited = preview.getByText("You founded this club.");

export async function editOnThePage() {
  await page.locator("#edit").click();
  await preview.locator("html[data-eveable-editing]").waitFor();
  await preview.getByText("You run this club.").click();
  await preview.locator("eveable-field:focus").waitFor();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("You founded this club.");
  await page.keyboard.press("Enter");

  await preview.getByText("MEMBER#6").click();
  await card.locator("a[href*='files?file=app%2Fpage.tsx&line=']").waitFor();
  await preview.getByText("member@example.com").click();
  await card.getByRole("link", { name: "Change it under Manage" }).click();
  await page.locator("form[data-row]").waitFor();

  // The page is made anew for the row's sake, and keeps the change.
  await page.locator("iframe").evaluate((frame) => frame.setAttribute("data-old", ""));
  await openTab("Preview");
  await page.locator("iframe[data-old]").waitFor({ state: "detached" });
  await edited.waitFor();
  await page.locator("#edit-undo").click();
  await preview.getByText("You run this club.").waitFor();
  await page.locator("#edit").click();
}
