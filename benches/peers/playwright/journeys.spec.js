// The journey of tests/fixture/src/journey.rs, step for step.

import { expect, test } from "./fixtures.js";

/** @type {string[]} */
const customers = JSON.parse(process.env.CUSTOMERS ?? "[]");

for (const name of customers) {
  test(name, async ({ page }) => {
    await page.goto("/login");
    await page.getByLabel("Email").fill("ada@example.test");
    await page.getByLabel("Password").fill(process.env.PASSWORD ?? "");
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByText("Welcome")).toBeVisible();
    await page.getByRole("row", { name: "Steel kettle" }).getByRole("button", { name: "Add to cart" }).click();
    await page.getByRole("link", { name: "Checkout" }).click();
    await page.getByLabel("Name").fill(name);
    await page.getByLabel("I accept the terms").check();
    await page.getByRole("button", { name: "Place order" }).click();
    await expect(page.getByText("Order placed")).toBeVisible();
  });
}
