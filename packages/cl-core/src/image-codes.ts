import type { ImageFormat, Sampler } from "@clplay/protocol";

export const ORDERS: Record<ImageFormat["order"], number> = {
  R: 0x10b0,
  A: 0x10b1,
  RG: 0x10b2,
  RA: 0x10b3,
  RGBA: 0x10b5,
  BGRA: 0x10b6,
  ARGB: 0x10b7,
  INTENSITY: 0x10b8,
  LUMINANCE: 0x10b9,
};

export const CHANNEL_TYPES: Record<ImageFormat["channelType"], number> = {
  SNORM_INT8: 0x10d0,
  SNORM_INT16: 0x10d1,
  UNORM_INT8: 0x10d2,
  UNORM_INT16: 0x10d3,
  SIGNED_INT8: 0x10d7,
  SIGNED_INT16: 0x10d8,
  SIGNED_INT32: 0x10d9,
  UNSIGNED_INT8: 0x10da,
  UNSIGNED_INT16: 0x10db,
  UNSIGNED_INT32: 0x10dc,
  HALF_FLOAT: 0x10dd,
  FLOAT: 0x10de,
};

export const IMAGE_TYPES = {
  2: 0x10f1,
  3: 0x10f2,
  "2d_array": 0x10f3,
  "1d": 0x10f4,
  "1d_array": 0x10f5,
  "1d_buffer": 0x10f6,
};

export const ADDRESSING: Record<NonNullable<Sampler["addressing"]>, number> = {
  none: 0x1130,
  clamp_to_edge: 0x1131,
  clamp: 0x1132,
  repeat: 0x1133,
  mirrored_repeat: 0x1134,
};

export const FILTERS: Record<NonNullable<Sampler["filter"]>, number> = { nearest: 0x1140, linear: 0x1141 };
