import { defineConfig } from "@playwright/test";
import { launchOptions } from "./support/browser.ts";

export default defineConfig({
  testMatch: "*.spec.ts",
  // Real drivers take seconds to start on a busy machine.
  timeout: 120_000,
  expect: { timeout: 25_000 },
  workers: 2,
  forbidOnly: true,
  use: {
    launchOptions,
    viewport: { width: 1280, height: 720 },
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    actionTimeout: 25_000,
  },
});
