// The tests that are tagged `timed` in tests/widgets/suite.yaml, step for step.

import { expect, test } from "./fixtures.js";

/** @typedef {import("@playwright/test").Locator} Locator */
/** @typedef {import("@playwright/test").Page} Page */

/** @type {(page: Page, text: string) => Promise<void>} */
const shows = (page, text) => expect(page.getByText(text, { exact: true })).toBeVisible();

/**
 * The box around the input of one of Ant Design's fields, which shows what is selected.
 * @type {(page: Page, label: string) => Locator}
 */
const selection = (page, label) => page.getByLabel(label).locator("..");

/**
 * All but the header.
 * @type {(page: Page) => Locator}
 */
const rows = (page) => page.getByRole("row").filter({ hasText: "$" });

/**
 * Quill's has neither a role nor a label.
 * @type {(page: Page) => Locator}
 */
const editor = (page) => page.locator(".ql-editor");

test.describe("Ant Design's form", () => {
  test.beforeEach(({ page }) => page.goto("/antd-form.html"));

  test("Input takes text", async ({ page }) => {
    const customer = page.getByLabel("Customer");
    await expect(customer).toBeEmpty();
    await customer.fill("Ada");
    await expect(customer).toHaveValue("Ada");
    await shows(page, "customer=[Ada]");
    await customer.clear();
    await expect(customer).toBeEmpty();
  });

  test("Select takes an option", async ({ page }) => {
    await expect(selection(page, "Status")).toHaveText("Pick one");
    await page.getByLabel("Status").click();
    await page.getByTitle("Paid", { exact: true }).click();
    await expect(selection(page, "Status")).toHaveText("Paid");
    await shows(page, "status=[paid]");
  });

  test("Cascader takes an option", async ({ page }) => {
    await expect(selection(page, "Place")).toHaveText("Province and city");
    await page.getByLabel("Place").click();
    await page.getByRole("menuitemcheckbox", { name: "Zhejiang" }).click();
    await page.getByRole("menuitemcheckbox", { name: "Hangzhou" }).click();
    await expect(selection(page, "Place")).toHaveText("Zhejiang / Hangzhou");
    await shows(page, "place=[zhejiang,hangzhou]");
  });

  test("Switch goes on and off", async ({ page }) => {
    const alerts = page.getByLabel("Email alerts");
    await alerts.check();
    await expect(alerts).toBeChecked();
    await shows(page, "alerts=[true]");
    await alerts.uncheck();
    await expect(alerts).not.toBeChecked();
    await shows(page, "alerts=[false]");
  });

  test("Form asks for a required field", async ({ page }) => {
    const order = page.getByRole("button", { name: "Place order" });
    await expect(order).toBeDisabled();
    await page.getByLabel("I accept the terms").check();
    await order.click();
    await shows(page, "A customer is needed");
    await page.getByLabel("Customer").fill("Ada");
    await expect(page.getByText("A customer is needed")).toBeHidden();
  });
});

test.describe("Ant Design's table", () => {
  test.beforeEach(({ page }) => page.goto("/antd-table.html"));

  test("Table is filtered", async ({ page }) => {
    await page.getByRole("button", { name: "filter" }).click();
    await page.getByRole("menuitem", { name: "Paid", exact: true }).getByRole("checkbox").check();
    await page.getByRole("button", { name: "OK" }).click();
    await expect(rows(page)).toHaveCount(3);
    await expect(page.getByText("Bob")).toBeHidden();
    await shows(page, "Finn");
  });

  test("Table is sorted", async ({ page }) => {
    await page.getByRole("columnheader", { name: "Amount" }).click();
    await expect(rows(page).first()).toContainText("Dev");
  });

  test("Modal confirms a deletion", async ({ page }) => {
    await page.getByRole("row", { name: "Bob" }).getByRole("button", { name: "Delete" }).click();
    await shows(page, "The invoice for Bob cannot be brought back.");
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await expect(page.getByText("Delete this invoice?")).toBeHidden();
    await expect(page.getByText("Bob")).toBeHidden();
    await expect(rows(page)).toHaveCount(7);
    await shows(page, "invoices=[7]");
  });
});

test.describe("MUI", () => {
  test.beforeEach(({ page }) => page.goto("/mui.html"));

  test("DatePicker takes a day from its calendar", async ({ page }) => {
    await page.getByRole("button", { name: "Choose date, selected date is Mar 20, 2031" }).click();
    await page.getByRole("gridcell", { name: "27" }).click();
    await expect(page.getByRole("group", { name: "Return" })).toContainText("03/27/2031");
    await shows(page, "return=[2031-03-27]");
  });

  test("Select takes an option", async ({ page }) => {
    const cabin = page.getByRole("combobox", { name: "Cabin" });
    await expect(cabin).toHaveText("");
    await cabin.click();
    await page.getByRole("option", { name: "Economy", exact: true }).click();
    await expect(cabin).toHaveText("Economy");
    await shows(page, "cabin=[Economy]");
  });

  test("Autocomplete takes an option", async ({ page }) => {
    const destination = page.getByRole("combobox", { name: "Destination" });
    await expect(destination).toBeEmpty();
    await destination.click();
    await page.getByRole("option", { name: "York", exact: true }).click();
    await expect(destination).toHaveValue("York");
    await shows(page, "destination=[York]");
  });

  test("Dialog has the button that is meant", async ({ page }) => {
    await page.getByRole("button", { name: "Rename" }).click();
    await shows(page, "Rename this trip");
    await page.getByLabel("Trip name").fill("Spring break");
    await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
    await expect(page.getByText("Rename this trip")).toBeHidden();
    await shows(page, "trip=[Spring break]");
    await shows(page, "saved=[false]");
  });
});

test.describe("react-select", () => {
  test.beforeEach(({ page }) => page.goto("/react-select.html"));

  test("takes an option", async ({ page }) => {
    const field = page.getByText("Tea", { exact: true }).locator("..");
    await expect(field).toContainText("Select...");
    await page.getByLabel("Tea").click();
    await page.getByRole("option", { name: "Green", exact: true }).click();
    await expect(field.getByText("Green", { exact: true })).toBeVisible();
    await shows(page, "tea=[green]");
  });

  test("takes two options", async ({ page }) => {
    // Its label is not tied to it.
    const field = page.getByText("Extras", { exact: true }).locator("..");
    await expect(field).toContainText("Select...");
    for (const name of ["Milk", "Honey"]) {
      await field.getByRole("combobox").click();
      await page.getByRole("option", { name, exact: true }).click();
    }
    await expect(field).toContainText("MilkHoney");
    await shows(page, "extras=[milk,honey]");
  });
});

test.describe("Inputmask", () => {
  test.beforeEach(({ page }) => page.goto("/inputmask.html"));

  test("takes bare digits", async ({ page }) => {
    const phone = page.getByLabel("Phone");
    await expect(phone).toBeEmpty();
    await phone.fill("2025550143");
    await expect(phone).toHaveValue("(202) 555-0143");
    await shows(page, "phone=[2025550143]");
  });

  test("takes a formatted number in place of another", async ({ page }) => {
    const phone = page.getByLabel("Phone");
    await phone.fill("3125550199");
    await phone.fill("(202) 555-0143");
    await expect(phone).toHaveValue("(202) 555-0143");
    await shows(page, "phone=[2025550143]");
  });

  test("is typed into and cleared", async ({ page }) => {
    const phone = page.getByLabel("Phone");
    await phone.pressSequentially("2025550143");
    await expect(phone).toHaveValue("(202) 555-0143");
    await phone.clear();
    await expect(phone).not.toHaveValue(/\d/);
    await shows(page, "phone=[]");
  });
});

test.describe("Quill", () => {
  test.beforeEach(({ page }) => page.goto("/quill.html"));

  test("takes text", async ({ page }) => {
    await expect(editor(page)).toHaveText("");
    await editor(page).fill("Kettles are back in stock");
    await expect(editor(page)).toHaveText("Kettles are back in stock");
    await shows(page, "summary=[Kettles are back in stock]");
  });

  test("takes text in place of other text, and is cleared", async ({ page }) => {
    await editor(page).fill("Kettles are back in stock");
    await editor(page).fill("Sold out");
    await shows(page, "summary=[Sold out]");
    await editor(page).clear();
    await expect(editor(page)).toHaveText("");
    await shows(page, "summary=[]");
  });

  test("makes a selection bold", async ({ page }) => {
    await editor(page).fill("Kettles are back in stock");
    await page.keyboard.press("Control+A");
    await page.getByRole("button", { name: "Bold" }).click();
    await shows(page, "strong=[Kettles are back in stock]");
  });
});

test.describe("AG Grid", () => {
  test.beforeEach(({ page }) => page.goto("/ag-grid.html"));

  test("has a button in a pinned column", async ({ page }) => {
    await page.getByRole("row", { name: "Mug" }).getByRole("button", { name: "Remove" }).click();
    await shows(page, "removed=[Mug]");
    await expect(rows(page)).toHaveCount(4);
  });

  test("is searched", async ({ page }) => {
    await page.getByLabel("Search").fill("tra");
    await expect(rows(page)).toHaveCount(2);
    await expect(page.getByText("Kettle")).toBeHidden();
  });

  test("edits a cell", async ({ page }) => {
    const mug = page.getByRole("row", { name: "Mug" });
    await mug.getByRole("gridcell", { name: "40" }).dblclick();
    await mug.getByRole("spinbutton").press("Control+A");
    await page.keyboard.type("55");
    await page.keyboard.press("Enter");
    await expect(mug.getByRole("gridcell", { name: "55" })).toBeVisible();
    await shows(page, "edited=[Mug 55]");
  });
});

test("dnd-kit moves a card to another column", async ({ page }) => {
  await page.goto("/dnd-kit.html");
  await page.getByRole("button", { name: "Book a room" }).dragTo(page.getByText("Done"), { steps: 5 });
  await shows(page, "finished=[Book a room]");
});
