// Playwright's `test`, which also shows that a tab is reused exactly when the benchmark asks for that.

import { test as base, expect } from "@playwright/test";

export { expect };

let testsOfThisWorker = 0;

export const test = base.extend({
  page: async ({ page }, use) => {
    // Only once, so that it adds nothing to the time. A reused tab keeps its history.
    if (++testsOfThisWorker === 2) {
      const isReused = await page.evaluate(() => history.length > 1);
      expect(isReused, "whether the tab is reused").toBe(process.env.REUSE === "true");
    }
    await use(page);
  },
});
