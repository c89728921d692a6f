// What a person does on three real apps. Each journey ends by pointing at its outcome, so a run that went another way fails.

import { fileURLToPath } from 'node:url';

const link = (page, name) => page.getByRole('link', { name, exact: true }).first();
const button = (page, name) => page.getByRole('button', { name, exact: true }).first();
const row = (page, text) => page.locator('tr, li').filter({ hasText: text }).last();
const text = (page, words) => page.getByText(words).last();

export const ADMIN = {
  async 'admin: add a category'(page, { type, point }) {
    await row(page, 'Categories').getByText('Add').click();
    await type(page.locator('#id_name'), 'Seasonal');
    await button(page, 'Save').click();
    await point(page.locator('#result_list').getByText('Seasonal'));
  },
  async 'admin: add a product, with Tab and a radio button'(page, { point }) {
    await link(page, 'Products').click();
    await page.locator('.object-tools a').click();
    await page.locator('#id_name').click();
    await page.keyboard.type('Milk jgu');
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Backspace');
    await page.keyboard.type('ug');
    await page.locator('#id_category').getByText('Cups').click();
    await page.locator('#id_price').click();
    await page.keyboard.type('7.25');
    await page.keyboard.press('Tab');
    await page.keyboard.type('12');
    await page.keyboard.press('Enter');
    await point(row(page, '7.25').locator('.field-stock'));
  },
  async 'admin: search'(page, { type, point }) {
    await link(page, 'Products').click();
    await type(page.locator('#searchbar'), 'mug');
    await page.keyboard.press('Enter');
    await point(text(page, '3 products'));
  },
  async 'admin: filter and sort'(page, { point }) {
    await link(page, 'Products').click();
    await page.locator('#changelist-filter').getByText('Kettles').click();
    await link(page, 'Price').click();
    await point(text(page, '4 products'));
  },
  async 'admin: an action on two rows'(page, { pick, point }) {
    await link(page, 'Orders').click();
    await row(page, 'SO-1045').locator('input').click();
    await row(page, 'SO-1047').locator('input').click();
    await pick(page.locator('select[name=action]'), 'Mark');
    await page.locator('button[name=index]').click();
    await point(row(page, 'SO-1045').locator('.field-status'));
  },
  async 'admin: delete a customer'(page, { point }) {
    await link(page, 'Customers').click();
    await text(page, 'Erin Wick').click();
    await link(page, 'Delete').click();
    await page.locator('#content [type=submit]').click();
    await point(text(page, '6 customers'));
  },
  async 'admin: add a line to an invoice'(page, { type, point }) {
    await link(page, 'Invoices').click();
    await link(page, 'INV-202').click();
    await text(page, 'Add another Line').click();
    await type(page.locator('#id_lines-1-description'), 'Gift wrap');
    await type(page.locator('#id_lines-1-quantity'), '2');
    await type(page.locator('#id_lines-1-unit_price'), '1.50');
    await type(page.locator('#id_lines-0-quantity'), '3');
    await button(page, 'Save and continue editing').click();
    await point(text(page, '45.00'));
  },
  async 'admin: add a customer in a popup'(page, { type, pick, point }) {
    await row(page, 'Orders').getByText('Add').click();
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.locator('#add_id_customer').click()]);
    await popup.locator('#id_name').click();
    await popup.keyboard.type('Hana Reed');
    await Promise.all([popup.waitForEvent('close'), button(popup, 'Save').click()]);
    await type(page.locator('#id_placed'), '2024-04-01');
    await pick(page.locator('#id_status'), 'Pen');
    await type(page.locator('#id_total'), '10');
    await button(page, 'Save').click();
    await point(page.locator('#result_list').getByText('Hana Reed'));
  },
  async 'admin: back, reload and the breadcrumb'(page, { point }) {
    await link(page, 'Products').click();
    await link(page, 'Iron teapot').click();
    await page.waitForURL(/change/);
    await page.goBack();
    await link(page, 'Travel mug').click();
    await page.waitForURL(/change/);
    await page.reload();
    await point(page.locator('#id_price'));
    await page.locator('.breadcrumbs').getByText('Products').click();
    await point(text(page, '11 products'));
  },
  async 'admin: a form that is refused'(page, { point }) {
    await row(page, 'Products').getByText('Add').click();
    await button(page, 'Save and add another').click();
    await point(page.locator('.errornote'));
  },
};

const count = (page) => page.locator('#todo-count');
/** An empty part of the list of filters lies over the count. */
const THROUGH_FILTERS = { force: true };

export const TODOMVC = {
  async 'todomvc: add two'(page, { type, point }) {
    await type(page.locator('#new-todo'), 'Feed the cat');
    await page.keyboard.press('Enter');
    await page.keyboard.type('Post "the" letter');
    await page.keyboard.press('Enter');
    await point(count(page), THROUGH_FILTERS);
  },
  async 'todomvc: complete and reopen'(page, { point }) {
    await row(page, 'Walk the dog').locator('.toggle').click();
    await row(page, 'Pay the rent').locator('.toggle').click();
    await row(page, 'Buy milk').locator('.toggle').click();
    await point(count(page), THROUGH_FILTERS);
  },
  async 'todomvc: rename'(page, { point }) {
    await text(page, 'Water the plants').dblclick();
    await page.keyboard.press('Control+a');
    await page.keyboard.type('Water the roses');
    await page.keyboard.press('Enter');
    await point(text(page, 'Water the roses'));
  },
  async 'todomvc: delete'(page, { point }) {
    await row(page, 'Pay the rent').hover();
    await row(page, 'Pay the rent').locator('.destroy').click();
    await point(count(page), THROUGH_FILTERS);
  },
  async 'todomvc: filter and clear'(page, { point }) {
    await link(page, 'Active').click();
    await row(page, 'Walk the dog').locator('.toggle').click();
    await link(page, 'Completed').click();
    await page.locator('#clear-completed').click();
    await link(page, 'All').click();
    await point(count(page), THROUGH_FILTERS);
  },
  async 'todomvc: complete all'(page, { point }) {
    await page.locator('#toggle-all').click();
    await point(count(page), THROUGH_FILTERS);
  },
};

const state = (page, name) => page.locator('aside div').filter({ hasText: new RegExp(`^${name}=`) });
const antOption = (page, name) => page.locator(`.ant-select-item-option[title="${name}"]`);
const option = (page, name) => page.getByRole('option', { name, exact: true });

/** Each name begins with that of its page. */
export const WIDGETS = {
  async 'antd-form: drop-downs'(page, { point }) {
    await page.locator('#status').click();
    await antOption(page, 'Paid').click();
    await page.locator('#owner').click();
    await page.keyboard.type('gra');
    await antOption(page, 'Grace Hopper').click();
    await page.locator('.ant-select-multiple').click();
    await antOption(page, 'Red').click();
    await antOption(page, 'Blue').click();
    await page.locator('h1').click();
    await page.locator('#place').click();
    await text(page, 'Zhejiang').click();
    await text(page, 'Hangzhou').click();
    for (const name of ['status', 'owner', 'colours', 'place']) await point(state(page, name));
  },
  async 'antd-form: boxes, a switch and an upload'(page, { type, choose, point }) {
    await type(page.locator('#customer'), 'Ada');
    await page.getByText('Express', { exact: true }).click();
    await page.getByText('Large', { exact: true }).click();
    await text(page, 'I accept the terms').click();
    await page.getByRole('switch').click();
    await Promise.all([page.waitForEvent('filechooser'), text(page, 'Choose a file').click()]);
    await choose(fileURLToPath(new URL('../widgets/data/contract.txt', import.meta.url)));
    await button(page, 'Place order').click();
    await text(page, 'placed=[true]').waitFor();
    for (const name of ['delivery', 'size', 'alerts', 'contract', 'placed']) await point(state(page, name));
  },
  async 'antd-table: delete through a dialog'(page, { point }) {
    await row(page, 'Bob').getByText('Delete').click();
    await button(page.getByRole('dialog'), 'Delete').click();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await row(page, 'Cleo').getByText('Charge').click();
    for (const name of ['invoices', 'payer']) await point(state(page, name));
  },
  async 'antd-table: filter'(page, { point }) {
    await button(page, 'filter').click();
    await page.locator('.ant-dropdown').getByText('Draft').click();
    await button(page, 'OK').click();
    await row(page, 'Gus').getByText('Charge').click();
    await point(state(page, 'payer'));
  },
  async 'mui: a select, an autocomplete and a date'(page, { point }) {
    await page.getByRole('combobox', { name: 'Cabin' }).click();
    await option(page, 'Business').click();
    await page.getByRole('combobox', { name: 'Destination' }).click();
    await page.keyboard.type('yor');
    await option(page, 'York').click();
    await page.getByRole('spinbutton', { name: 'Month' }).first().click();
    await page.keyboard.type('03142031', { delay: 30 });
    for (const name of ['cabin', 'destination', 'departure']) await point(state(page, name));
  },
  async 'mui: a dialog'(page, { type, point }) {
    await button(page, 'Rename').click();
    await type(page.getByLabel('Trip name'), 'Honeymoon');
    await button(page.getByRole('dialog'), 'Save').click();
    await page.locator('[role=dialog]').waitFor({ state: 'detached' });
    await button(page, 'Save').click();
    for (const name of ['trip', 'saved']) await point(state(page, name));
  },
  async 'react-select: by mouse and by keys'(page, { point }) {
    await page.locator('#tea').click();
    await page.keyboard.type('ool');
    await page.keyboard.press('Enter');
    await text(page, 'Select...').click({ force: true });
    await option(page, 'Milk').click();
    for (const name of ['tea', 'extras']) await point(state(page, name));
  },
  async 'inputmask: a phone number'(page, { point }) {
    await page.locator('#phone').click();
    await page.keyboard.type('2025550143', { delay: 30 });
    await point(state(page, 'phone'));
  },
  async 'quill: a summary'(page, { point }) {
    await page.locator('.ql-editor').click();
    await page.keyboard.type('Kettles are back');
    await point(state(page, 'summary'));
  },
};
