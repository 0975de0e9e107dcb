import type { Report } from "@clplay/protocol";
import { imageAccesses, imageTypes } from "../../capabilities/table/image-constants.ts";
import { meets, type Support } from "../../capabilities/table/index.ts";
import { call, type Handle } from "../api.ts";
import { asEntries } from "../info.ts";
import { refusal } from "./refusal.ts";

type ImageFormats = Pick<Report["device"], "imageformats" | "imageformaterrors">;

const FORMAT_BYTES = 8;
const TYPES_OF_1_0 = [imageTypes.CL_MEM_OBJECT_IMAGE2D, imageTypes.CL_MEM_OBJECT_IMAGE3D];

function supportedFormats(context: Handle, access: number, type: number) {
  const count = Buffer.alloc(4);
  call("clGetSupportedImageFormats", context, access, type, 0, null, count);
  const formats = Buffer.alloc(count.readUInt32LE() * FORMAT_BYTES);
  if (formats.length > 0)
    call("clGetSupportedImageFormats", context, access, type, count.readUInt32LE(), formats, null);
  return asEntries(formats, FORMAT_BYTES).map((format) => ({
    type,
    channelorder: format.readUInt32LE(0),
    channeltype: format.readUInt32LE(4),
  }));
}

export function readImageFormats(context: Handle, support: Support): ImageFormats {
  const types = meets(support, "1.2") ? Object.values(imageTypes) : TYPES_OF_1_0;
  const accesses = Object.values(imageAccesses).filter(
    (access) => access !== imageAccesses.CL_MEM_KERNEL_READ_AND_WRITE || meets(support, "2.0"),
  );
  const formats = new Map<string, ImageFormats["imageformats"][number]>();
  const errors: ImageFormats["imageformaterrors"] = [];
  for (const type of types) {
    for (const access of accesses) {
      try {
        for (const format of supportedFormats(context, access, type)) {
          const key = Object.values(format).join();
          formats.set(key, { ...format, flags: (formats.get(key)?.flags ?? 0) | access });
        }
      } catch (error) {
        errors.push({ type, flags: access, error: refusal(error) });
      }
    }
  }
  return { imageformats: [...formats.values()], ...(errors.length > 0 && { imageformaterrors: errors }) };
}
