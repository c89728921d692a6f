// benches/speed/gitea.yaml, step for step.

import { randomUUID } from "node:crypto";
import { expect, test } from "./fixtures.js";

// Not by --repeat-each, which starts new workers for each repeat.
const times = Number(process.env.TIMES ?? 0);

for (let time = 1; time <= times; time++) {
  const unique = randomUUID().slice(0, 8);

  test(`Open an issue ${time}`, async ({ page }) => {
    await page.goto("/ada/kettle/issues/new");
    await page.getByPlaceholder("Title").fill(`Handle ${unique}`);
    await page.getByPlaceholder("Leave a comment").fill("It gets **hot**");
    await page.getByRole("button", { name: "Create Issue" }).click();
    await expect(page.getByText("It gets hot")).toBeVisible();
  });

  test(`Comment on an issue ${time}`, async ({ page }) => {
    await page.goto("/ada/kettle/issues/1");
    await page.getByPlaceholder("Leave a comment").fill(`Fixed with **tape** ${unique}`);
    await page.getByRole("button", { name: "Comment", exact: true }).click();
    await expect(page.getByText(`Fixed with tape ${unique}`)).toBeVisible();
  });

  test(`Plan a milestone ${time}`, async ({ page }) => {
    await page.goto("/ada/kettle/milestones/new");
    await page.getByPlaceholder("Title").fill(`Version ${unique}`);
    await page.getByRole("button", { name: "Create Milestone" }).click();
    await expect(page.getByText("has been created")).toBeVisible();
  });

  test(`Add a label ${time}`, async ({ page }) => {
    await page.goto("/ada/kettle/labels");
    await page.getByRole("button", { name: "New Label" }).click();
    await page.getByPlaceholder("Label name").fill(`urgent-${unique}`);
    await page.getByPlaceholder("#c320f6").fill("#e11d21");
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText(`urgent-${unique}`)).toBeVisible();
  });

  test(`Sort issues by age ${time}`, async ({ page }) => {
    const issues = page.getByRole("link", { name: /Spout leaks|Lid rattles/ });
    await page.goto("/ada/teapot/issues");
    await expect(issues).toHaveText(["Lid rattles", "Spout leaks"]);
    await page.getByText("Sort", { exact: true }).click();
    await page.getByText("Oldest").click();
    await expect(issues).toHaveText(["Spout leaks", "Lid rattles"]);
  });

  test(`Find a repository and open its issues ${time}`, async ({ page }) => {
    await page.goto("/explore/repos?q=teapot");
    await page.getByRole("link", { name: "teapot" }).click();
    await expect(page.getByRole("heading", { name: "teapot" })).toBeVisible();
    await page.getByRole("link", { name: "Issues 2" }).click();
    await expect(page.getByText("Lid rattles")).toBeVisible();
  });
}
