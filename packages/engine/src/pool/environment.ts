import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Driver } from "./driver.ts";

/** Drivers' caches give wrong logs: PoCL's repeats old line numbers, and NVIDIA's drops the warnings. */
const CACHES_OFF = {
  POCL_KERNEL_CACHE: "0",
  CUDA_CACHE_DISABLE: "1",
  NEO_CACHE_PERSISTENT: "0",
  AMD_COMGR_CACHE: "0",
  MESA_SHADER_CACHE_DISABLE: "true",
};

/** With no cache, rusticl makes a kernel's machine code anew at every launch. The worker keeps its builds out of this one. */
const ownMesaCache = (scratch: string) => ({
  MESA_SHADER_CACHE_DISABLE: "false",
  MESA_SHADER_CACHE_DIR: join(scratch, "mesa"),
  MESA_SHADER_CACHE_MAX_SIZE: "64M",
});

/** One thread makes reports repeatable. The user's own settings could send them elsewhere or skip work-groups. */
const OCLGRIND_CHECKS = {
  OCLGRIND_MAX_ERRORS: "100000",
  OCLGRIND_NUM_THREADS: "1",
  OCLGRIND_LOG: undefined,
  OCLGRIND_QUICK: undefined,
  OCLGRIND_INTERACTIVE: undefined,
};

/** Its own limits would refuse kernels that real devices run. It reads each as 32 bits, and allocates only what is used. */
const OCLGRIND_MEMORY = {
  OCLGRIND_LOCAL_MEM_SIZE: String(2 ** 26),
  OCLGRIND_CONSTANT_MEM_SIZE: String(2 ** 32 - 1),
  OCLGRIND_GLOBAL_MEM_SIZE: String(2 ** 32 - 1),
};

/** Both ocl-icd and Khronos's loader take a folder of ICD files, so one with a single file shows them one vendor. */
function onlyThisVendor(library: string, scratch: string) {
  const vendors = join(scratch, "vendors");
  mkdirSync(vendors);
  writeFileSync(join(vendors, "only.icd"), `${library}\n`);
  // The loader that comes with CUDA joins the folder and the file's name with nothing between them.
  return { OCL_ICD_VENDORS: `${vendors}/`, OCL_ICD_FILENAMES: undefined, OPENCL_VENDOR_PATH: undefined };
}

export function workerEnvironment(
  { library, preload, watches = ["races"] }: Driver,
  scratch: string,
): NodeJS.ProcessEnv {
  return {
    ...OCLGRIND_MEMORY,
    ...process.env,
    ...CACHES_OFF,
    ...(/rusticl/i.test(library ?? "") && ownMesaCache(scratch)),
    ...OCLGRIND_CHECKS,
    OCLGRIND_DATA_RACES: watches.includes("races") ? "1" : undefined,
    OCLGRIND_UNINITIALIZED: watches.includes("uninitialised") ? "1" : undefined,
    ...(library && onlyThisVendor(library, scratch)),
    ...(preload && { LD_PRELOAD: [preload, process.env.LD_PRELOAD].filter(Boolean).join(":") }),
    // What a killed compiler leaves behind goes with the worker's folder.
    POCL_CACHE_DIR: join(scratch, "pocl"),
    TMPDIR: scratch,
    CLPLAY_TOKEN: undefined,
    // A worker uses no network, and Node would take longer to read these than to start.
    NODE_EXTRA_CA_CERTS: undefined,
  };
}
