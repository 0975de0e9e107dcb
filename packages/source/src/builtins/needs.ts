import type { Traits } from "./table.ts";

/** OpenCL C 3.0 made most of 2.0 optional, each part behind a feature macro. */
export const optionalIn3 = (...features: string[]): Traits => ({
  needs: `OpenCL C 2.0, or 3.0 with ${features.map((feature) => `__opencl_c_${feature}`).join(" and ")}`,
});

export const SINCE_2: Traits = { needs: "OpenCL C 2.0 or later" };
export const SINCE_3: Traits = { needs: "OpenCL C 3.0" };
export const FP16: Traits = { needs: "cl_khr_fp16" };
export const FP64: Traits = { needs: "cl_khr_fp64" };
export const IMAGES: Traits = { needs: "a device with image support" };
export const SUB_GROUPS: Traits = { needs: "cl_khr_subgroups, or OpenCL C 3.0 with __opencl_c_subgroups" };
export const GENERIC_SPACE = optionalIn3("generic_address_space");
export const RARE: Traits = { rare: true };
