export async function create(page) {
  await page.goto("/?week=1", { waitUntil: "networkidle" });
  await page.getByRole("button", { name: /Book Monday.*14:00/ }).click();
  await page.getByRole("button", { name: "Confirm booking" }).click();
  await check(page);
}

export async function check(page) {
  await page.getByRole("button", { name: /Cancel Monday.*14:00/ }).waitFor();
}
