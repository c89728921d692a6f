// Signs in once for all of gitea.spec.js, as `users` does in benches/speed/gitea.yaml.

import { expect, test as setup } from "@playwright/test";
import { SIGNED_IN } from "./playwright.config.js";

setup("Sign in", async ({ page }) => {
  await page.goto("/user/login");
  await page.getByLabel("Username or Email Address").fill("ada");
  await page.getByLabel("Password").fill(process.env.PASSWORD ?? "");
  await page.getByRole("button", { name: "Sign In", exact: true }).click();
  await expect(page).toHaveTitle(/ada - Dashboard/);
  await page.context().storageState({ path: SIGNED_IN });
});
