import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { clplay, runBeside } from "./commands.mjs";
import { installSystemPackages, NEWER_CLANGD, onPath } from "./system.mjs";

export const POCL = { what: "PoCL, an OpenCL driver for the CPU", packages: ["ocl-icd-libopencl1", "pocl-opencl-icd"] };
export const CLANG = { what: "clang, to find the lines of bad accesses and data races", packages: ["clang"] };
export const CLANGD = { what: "clangd, for instant errors and completion", packages: ["clangd"] };
/** Chromium with no window of its own, which costs a third of each page's load. */
export const CHROMIUM = "chromium-headless-shell";
export const FIREFOX = "firefox-esr";

/** @returns {{ devices: import("@clplay/protocol").Device[], problems: import("@clplay/protocol").DriverProblem[], tools: import("@clplay/protocol").Tool[], codeTools: import("@clplay/protocol").Tool[] }} */
export const askDoctor = () =>
  JSON.parse(spawnSync(process.execPath, [clplay, "doctor", "--json"], { encoding: "utf8" }).stdout);

/** @param {ReturnType<typeof askDoctor>} report @param {string} name */
export const hasTool = ({ tools }, name) => tools.some((tool) => tool.name === name && tool.path);

/** Builds clplay while it installs the real drivers and browsers, without which the tests and the benchmark do not go on. */
export async function buildWithTestNeeds() {
  const built = runBeside([process.execPath, "scripts/build.mjs", "--install"]);
  const needs = [
    existsSync("/etc/OpenCL/vendors/pocl.icd") ? [] : POCL,
    existsSync("/etc/OpenCL/vendors/rusticl.icd") ? [] : { what: "rusticl", packages: ["mesa-opencl-icd"] },
    onPath("oclgrind") ? [] : { what: "Oclgrind", packages: ["oclgrind"] },
    onPath("clangd") || onPath(NEWER_CLANGD) ? [] : CLANGD,
    onPath("clang") ? [] : CLANG,
    onPath(CHROMIUM) ? [] : { what: "Chromium", packages: [CHROMIUM, "fonts-dejavu-core"] },
    onPath(FIREFOX) ? [] : { what: "Firefox", packages: [FIREFOX] },
    onPath("ps") ? [] : { what: "ps", packages: ["procps"] },
    onPath("nvim") ? [] : { what: "Neovim", packages: ["neovim"] },
    onPath("clinfo") ? [] : { what: "clinfo", packages: ["clinfo"] },
    onPath("g++") ? [] : { what: "a C and C++ compiler", packages: ["g++"] },
    existsSync("/usr/lib/python3/dist-packages/pyopencl") ? [] : { what: "PyOpenCL", packages: ["python3-pyopencl"] },
    onPath("clpeak") ? [] : { what: "clpeak, an application to capture", packages: ["clpeak"] },
    existsSync("/usr/include/clblast_c.h")
      ? []
      : { what: "CLBlast, a library to capture", packages: ["libclblast-dev"] },
    existsSync("/usr/include/CL/cl.h")
      ? []
      : { what: "the OpenCL headers", packages: ["ocl-icd-opencl-dev", "opencl-c-headers"] },
  ].flat();
  const isInstalled = await installSystemPackages(needs);
  await built();
  if (!isInstalled) process.exit(1);
  // Their versions follow clang's, so they can be named only now. NVIDIA's are not in Debian, and no test needs them.
  const { codeTools } = askDoctor();
  const packages = [...new Set(codeTools.flatMap(({ fix = "" }) => /apt-get install ([\w.-]+)/.exec(fix)?.[1] ?? []))];
  const forCode = packages.length > 0 ? [{ what: "compilers and disassemblers for machine code", packages }] : [];
  if (!(await installSystemPackages(forCode))) process.exit(1);
}
