export async function create(page) {
  await page.getByLabel("New card in To do").fill("Water the ferns");
  await page.getByRole("button", { name: "Add card to To do" }).click();
  await page.getByText("Water the ferns").first().waitFor();
  await page.getByText("Saving…").waitFor({ state: "hidden" });
}

export async function check(page) {
  await page.getByRole("button", { name: "Edit Water the ferns" }).waitFor();
}
