// examples/todomvc.yaml, step for step, for the React implementation.

import { expect, test } from "./fixtures.js";

const times = Number(process.env.TIMES ?? 0);

for (let time = 1; time <= times; time++) {
  test(`Add, complete, edit, filter and clear ${time}`, async ({ page }) => {
    const newTodo = page.getByPlaceholder("What needs to be done?");
    const lastField = page.getByRole("textbox").last();

    await page.goto("./index.html");
    await newTodo.fill("Buy milk");
    await page.keyboard.press("Enter");
    await expect(page.getByText("1 item left")).toBeVisible();
    await newTodo.fill("Walk the dog");
    await page.keyboard.press("Enter");
    await expect(page.getByText("2 items left")).toBeVisible();

    await page.getByRole("listitem").filter({ hasText: "Buy milk" }).getByRole("checkbox").check();
    await expect(page.getByText("1 item left")).toBeVisible();

    await page.getByText("Walk the dog").dblclick();
    await expect(lastField).toBeFocused();
    await lastField.fill("Feed the cat");
    await page.keyboard.press("Enter");
    await expect(page.getByText("Feed the cat")).toBeVisible();
    await expect(page.getByText("Walk the dog")).toBeHidden();

    await page.getByRole("link", { name: "Active" }).click();
    await expect(page.getByText("Buy milk")).toBeHidden();
    await expect(page.getByText("Feed the cat")).toBeVisible();
    await page.getByRole("link", { name: "Completed" }).click();
    await expect(page.getByText("Feed the cat")).toBeHidden();
    await expect(page.getByText("Buy milk")).toBeVisible();
    await page.getByRole("link", { name: "All" }).click();
    await expect(page.getByText("Feed the cat")).toBeVisible();

    await page.getByRole("button", { name: "Clear completed" }).click();
    await expect(page.getByText("Buy milk")).toBeHidden();
    await expect(page.getByText("1 item left")).toBeVisible();
  });
}
