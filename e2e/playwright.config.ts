import { defineConfig } from "@playwright/test";
import { contextOptions, launchOptions } from "./support/browser.ts";

export default defineConfig({
  testMatch: "*.spec.ts",
  // Real drivers take seconds to start on a busy machine.
  timeout: 120_000,
  expect: { timeout: 25_000 },
  workers: 2,
  // Neither worker is left with a whole file at the end.
  fullyParallel: true,
  forbidOnly: true,
  use: {
    launchOptions,
    ...contextOptions,
    screenshot: "only-on-failure",
    actionTimeout: 25_000,
  },
});
