import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/src/**/*.test.ts"],
    globalSetup: "apps/agent/src/testing/global-setup.ts",
    // Real drivers take seconds to start on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A driver must not share a process with another one, so each test file gets its own.
    pool: "forks",
    maxWorkers: 2,
    env: { POCL_KERNEL_CACHE: "0" },
  },
});
