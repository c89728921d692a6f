// Playwright Test with its defaults (no trace, video or screenshots), on the browser that Troupe is given.

import { defineConfig } from "@playwright/test";

// Those of Troupe's switches that save time or memory. They replace Playwright's own list of disabled features.
const SWITCHES = [
  "--disable-gpu",
  "--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,ScriptStreaming,Translate,MediaRouter,HttpsUpgrades",
  "--js-flags=--initial-old-space-size=16,--max-semi-space-size=4",
];

export const SIGNED_IN = ".auth/ada.json";

export default defineConfig({
  fullyParallel: true,
  reporter: "dot",
  // For a busy machine. A test that passes never waits them out.
  timeout: 120_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: process.env.BASE_URL,
    launchOptions: { executablePath: process.env.BROWSER_PATH, args: process.env.TUNED === "true" ? SWITCHES : [] },
    reuseContext: process.env.REUSE === "true",
  },
  projects: [
    { name: "gitea-setup", testMatch: "gitea.setup.js" },
    { name: "gitea", testMatch: "gitea.spec.js", dependencies: ["gitea-setup"], use: { storageState: SIGNED_IN } },
    { name: "others", testIgnore: "gitea.spec.js" },
  ],
});
