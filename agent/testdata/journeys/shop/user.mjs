export async function create(page) {
  await page.getByRole("button", { name: /Add to cart.*Wild Fig/ }).click();
  await page.getByText("Cart (1)").waitFor();
  await page.goto("/checkout", { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Place order" }).click();
  await page.getByText("your order is placed").waitFor();
}

export async function check(page) {
  await page.goto("/orders");
  await page.getByText("Wild Fig").waitFor();
}
