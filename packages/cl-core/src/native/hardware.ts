import type { OpenDevice } from "./devices.ts";
import { asNumber, query, unlessRefused } from "./info.ts";

const DEVICE = {
  GLOBAL_MEM_CACHE_SIZE: 0x101e,
  NATIVE_VECTOR_WIDTH_FLOAT: 0x103a,
  NATIVE_VECTOR_WIDTH_DOUBLE: 0x103b,
  WARP_SIZE_NV: 0x4003,
  WAVEFRONT_WIDTH_AMD: 0x4043,
  LOCAL_MEM_BANKS_AMD: 0x4048,
};

/** What a device tells of its insides. A figure that it does not give is 0. */
export function hardwareOf({ handle }: OpenDevice) {
  const number = (name: number) => unlessRefused(() => asNumber(query("clGetDeviceInfo", handle, name))) ?? 0;
  return {
    cacheBytes: number(DEVICE.GLOBAL_MEM_CACHE_SIZE),
    vectorWidths: {
      float: number(DEVICE.NATIVE_VECTOR_WIDTH_FLOAT) || 1,
      double: number(DEVICE.NATIVE_VECTOR_WIDTH_DOUBLE),
    },
    lanes: number(DEVICE.WARP_SIZE_NV) || number(DEVICE.WAVEFRONT_WIDTH_AMD),
    banks: number(DEVICE.LOCAL_MEM_BANKS_AMD),
  };
}
