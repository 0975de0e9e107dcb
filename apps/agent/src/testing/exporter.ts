import { spawnSync } from "node:child_process";
import type { Client, Device } from "@clplay/protocol";
import { afterAll, beforeAll, expect } from "vitest";
import { Sandbox, testDevices } from "./harness.ts";

const STRICT = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"];

/** Lets the compiler fuse a product and a sum wherever the processor can. */
export const OPTIMISED = ["-O2", "-march=native", "-ffp-contract=fast"];

/** Values of OCL_ICD_VENDORS that show a program one driver. */
export const VENDORS = { pocl: "/etc/OpenCL/vendors/pocl.icd", oclgrind: "/usr/lib/oclgrind/liboclgrind-rt-icd.so" };

export const documentWith = (source, more = {}) => ({
  version: 1,
  main: "main.cl",
  ...more,
  files: { "main.cl": source, ...more.files },
});

/** One agent for a test file, and the means to compile and run what it exports. */
export function useExporter() {
  const sandbox = new Sandbox();
  let client: Client;
  let devices: Record<string, Device>;
  let programs = 0;
  beforeAll(async () => {
    client = await (await sandbox.serve()).connect();
    devices = await testDevices(client);
  });
  afterAll(() => sandbox.dispose());

  const call = (method, document, driver = "oclgrind", more = {}) =>
    client.call(method, { device: devices[driver].id, document, ...more });

  /** Fails at any warning. Returns a function that runs the program. */
  function compile(text, flags = []) {
    const name = `program-${programs++}`;
    sandbox.write({ [`${name}.c`]: text });
    const options = { cwd: sandbox.cwd, encoding: "utf8" } as const;
    const compiler = spawnSync(
      process.env.CC ?? "gcc",
      [...STRICT, ...flags, `${name}.c`, "-o", name, "-lOpenCL"],
      options,
    );
    expect(compiler).toMatchObject({ stderr: "", status: 0 });
    return (vendors = VENDORS.oclgrind, args = []) => {
      const env = { ...sandbox.env, OCL_ICD_VENDORS: vendors, POCL_CACHE_DIR: sandbox.path("pocl") };
      const { status, stdout, stderr } = spawnSync(sandbox.path(name), args, { ...options, env });
      return { status, stdout, stderr };
    };
  }

  return {
    sandbox,
    call,
    compile,
    read: async (params) => (await client.call("read", params)).bytes,
    binary: (params) => client.call("binary", params),
    exported: async (document, driver?, flags?) => compile((await call("export", document, driver)).text, flags),
  };
}

export function expectPass(result) {
  expect(result).toMatchObject({ stderr: "", stdout: expect.stringMatching(/\n(PASSED|RAN)\n$/), status: 0 });
}
