import assert from "node:assert/strict";
import { audit, openTab, page, press, run, see, STUDIO_URL } from "./harness.mjs";

await run(async () => {
  await page.goto(`${STUDIO_URL}/projects/${process.env.PROJECT}`);
  await openTab("Publishing");
  await see("for the <b>town</b> that", "#outside");
  await see("Made by Eveable", "#need-BETTER_AUTH_SECRET");
  await see("Needed only on Vercel", "#need-DATABASE_URL");
  await page.locator("#outside-heading").evaluate((heading) => heading.scrollIntoView());
  await audit("outside-asked", "#panel");

  await press("Approve");
  await see("Approved", "#outside");
  await press("Allow in the preview");
  await see("It reaches api.weatherapi.com.");
  await press("Turn on");
  await see("On. Eveable's model answers");

  const row = page.locator("#need-WEATHER_API_KEY");
  await row.getByText("Needed to publish").click();
  const labels = { env: "Value for the published app", "test-env": "Test value for the preview" };
  // Saving one value leaves the forms of the others as they are.
  const other = page.locator("#need-SLACK_WEBHOOK_URL");
  await other.locator("summary").click();
  await other.getByLabel(labels.env).fill("https://hooks.example/in");
  await page.getByPlaceholder("STRIPE_SECRET_KEY").fill("ANOTHER_KEY");
  await page.getByLabel("Value", { exact: true }).fill("another");
  for (const label of Object.values(labels)) await row.getByLabel(label).fill("never shown again");
  for (const label of Object.values(labels)) {
    const form = row.locator("form", { hasText: label });
    await form.getByRole("button", { name: "Set" }).click();
    await form.getByRole("button", { name: "Replace" }).waitFor();
    await form.getByText("Saved.").waitFor();
  }
  for (const form of [other.locator("form", { hasText: labels.env }), page.locator("#new-value")]) {
    await form.getByRole("button", { name: "Set" }).click();
    await form.getByText("Saved.").waitFor();
  }
  for (const [path, label] of Object.entries(labels)) {
    const form = row.locator("form", { hasText: label });
    await form.getByLabel(label).fill("mine");
    await page.request.put(`${STUDIO_URL}/api/v1/sessions/${process.env.PROJECT}/${path}/WEATHER_API_KEY`, { data: { value: "theirs" } });
    await form.getByRole("button", { name: "Replace" }).click();
    await form.getByText("This has changed since you opened it").waitFor();
    assert.equal(await form.getByLabel(label).inputValue(), "mine");
    await press("Discard mine and show the newer one");
    await form.locator(".outcome:empty").waitFor({ state: "attached" });
    await form.getByLabel(label).fill("never shown again");
    await form.getByRole("button", { name: "Replace" }).click();
    await form.getByText("Saved.").waitFor();
  }
  assert.doesNotMatch(await (await page.request.get(page.url())).text(), /value="never|>never shown again</);
  await row.scrollIntoViewIfNeeded();
  await audit("outside-given", "#panel");
});
