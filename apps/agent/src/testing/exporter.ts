import { spawnSync } from "node:child_process";
import type { Client, Device } from "@clplay/protocol";
import { afterAll, beforeAll, expect } from "vitest";
import { Sandbox, testDevices } from "./harness.ts";

const STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

/** Lets the compiler fuse a product and a sum wherever the processor can. */
export const OPTIMISED = ["-O2", "-march=native", "-ffp-contract=fast"];

/** Values of OCL_ICD_VENDORS that show a program one driver. */
export const VENDORS = { pocl: "/etc/OpenCL/vendors/pocl.icd", oclgrind: "/usr/lib/oclgrind/liboclgrind-rt-icd.so" };

/** With the option that PyOpenCL adds, PoCL's cache compiles a kernel once for all three languages. */
const AS_PYOPENCL = { POCL_EXTRA_BUILD_FLAGS: "-I /usr/lib/python3/dist-packages/pyopencl/cl" };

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

  const options = { cwd: sandbox.cwd, encoding: "utf8", maxBuffer: 2 ** 26 } as const;

  const starter =
    (command, first = [], more = {}) =>
    (vendors = VENDORS.oclgrind, args = []) => {
      const caches = { POCL_CACHE_DIR: sandbox.path("pocl"), XDG_CACHE_HOME: sandbox.path("caches") };
      const env = { ...sandbox.env, ...caches, ...more, OCL_ICD_VENDORS: vendors };
      const { status, stdout, stderr } = spawnSync(command, [...first, ...args], { ...options, env });
      return { status, stdout, stderr };
    };

  /** Fails at any warning. Returns a function that runs the program. */
  function compileFile(file, flags = []) {
    const [compiler, standard] = file.endsWith(".cpp") ? ["g++", "c++11"] : [process.env.CC ?? "gcc", "c99"];
    const args = [`-std=${standard}`, ...STRICT, ...flags, file, "-o", `${file}.out`, "-lOpenCL"];
    expect(spawnSync(compiler, args, options)).toMatchObject({ stderr: "", status: 0 });
    return starter(sandbox.path(`${file}.out`), [], AS_PYOPENCL);
  }

  function written(text, ending) {
    const name = `program-${programs++}.${ending}`;
    sandbox.write({ [name]: text });
    return name;
  }

  const compile = (text, flags?) => compileFile(written(text, "c"), flags);
  // Debian's PyOpenCL is for Debian's Python.
  const scriptFile = (file) => starter(process.env.PYTHON ?? "/usr/bin/python3", [file]);
  const script = async (document, driver?) =>
    scriptFile(written((await call("export", document, driver, { to: "python" })).text, "py"));

  /** The document as a C program, the same as C++, and a Python script. */
  async function inEachLanguage(document, driver?, flags?) {
    const { text } = await call("export", document, driver);
    return [compile(text, flags), compileFile(written(text, "cpp"), flags), await script(document, driver)];
  }

  return {
    sandbox,
    call,
    compile,
    compileFile,
    script,
    scriptFile,
    inEachLanguage,
    read: async (params) => (await client.call("read", params)).bytes,
    binary: (params) => client.call("binary", params),
    exported: async (document, driver?, flags?) => compile((await call("export", document, driver)).text, flags),
  };
}

export function expectPass(result) {
  expect(result).toMatchObject({ stderr: "", stdout: expect.stringMatching(/\n(PASSED|RAN)\n$/), status: 0 });
}
