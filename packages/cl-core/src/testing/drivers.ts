import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { listPlatforms, openDevice } from "../native/index.ts";

const libraries = {
  pocl: () => readFileSync("/etc/OpenCL/vendors/pocl.icd", "utf8"),
  oclgrind: () => "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
};

/** Loads one real driver into this test process. Call it once, at the top of a test file. */
export function useDriver(driver: keyof typeof libraries) {
  const vendors = mkdtempSync(join(tmpdir(), "clplay-test-"));
  afterAll(() => rmSync(vendors, { recursive: true }));
  writeFileSync(join(vendors, "only.icd"), libraries[driver]());
  Object.assign(process.env, { OCL_ICD_VENDORS: vendors, POCL_CACHE_DIR: join(vendors, "cache") });
  const facts = listPlatforms()[0]?.devices[0];
  if (!facts) throw new Error(`${driver} is not installed. \`npm test\` installs it.`);
  return { device: openDevice(facts), facts: { ...facts, id: driver, driver } };
}
