// Playwright Test with its defaults (no trace, video or screenshots), on the browser that Troupe is given.

import { defineConfig } from "@playwright/test";

// Those of Troupe's switches that save time. They replace Playwright's own list of disabled features.
const SWITCHES = [
  "--disable-gpu",
  "--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,Translate,MediaRouter,HttpsUpgrades",
];

export default defineConfig({
  fullyParallel: true,
  reporter: "dot",
  use: {
    baseURL: process.env.BASE_URL,
    launchOptions: { executablePath: process.env.BROWSER_PATH, args: process.env.TUNED ? SWITCHES : [] },
  },
});
