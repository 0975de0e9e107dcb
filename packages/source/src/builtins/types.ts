import { FP16, FP64 } from "./needs.ts";
import { type Builtin, each, named, type Traits } from "./table.ts";

export const WIDTHS = ["2", "3", "4", "8", "16"];

/** The types that vectors are made of. */
export const ELEMENTS: Record<string, { meaning: string; isInteger: boolean; traits?: Traits }> = {
  char: { meaning: "Signed 8-bit integer", isInteger: true },
  uchar: { meaning: "Unsigned 8-bit integer", isInteger: true },
  short: { meaning: "Signed 16-bit integer", isInteger: true },
  ushort: { meaning: "Unsigned 16-bit integer", isInteger: true },
  int: { meaning: "Signed 32-bit integer", isInteger: true },
  uint: { meaning: "Unsigned 32-bit integer", isInteger: true },
  long: { meaning: "Signed 64-bit integer", isInteger: true },
  ulong: { meaning: "Unsigned 64-bit integer", isInteger: true },
  half: { meaning: "16-bit floating-point number", isInteger: false, traits: FP16 },
  float: { meaning: "32-bit floating-point number", isInteger: false },
  double: { meaning: "64-bit floating-point number", isInteger: false, traits: FP64 },
};

function vectorsOf(element: string, traits?: Traits): Builtin[] {
  return WIDTHS.flatMap((width) => {
    const padding = width === "3" ? `, with the size and alignment of ${element}4` : "";
    return named("type", { [element + width]: `Vector of ${width} ${element} components${padding}.` }, traits);
  });
}

export const types: Builtin[] = [
  ...each(ELEMENTS, (element, { meaning, traits }) => [
    // Unlike its vectors, half itself exists on every device.
    ...(element === "half"
      ? named("type", { half: `${meaning}. Without cl_khr_fp16 it is for storage only: see vload_half.` })
      : named("type", { [element]: `${meaning}.` }, traits)),
    ...vectorsOf(element, traits),
  ]),
  ...named("type", {
    void: "No value.",
    bool: "Either true or false. It cannot be a kernel argument.",
    size_t: "Unsigned integer as wide as the device's addresses. It cannot be a kernel argument.",
    ptrdiff_t: "Signed difference of two pointers. It cannot be a kernel argument.",
    intptr_t: "Signed integer that can hold a pointer. It cannot be a kernel argument.",
    uintptr_t: "Unsigned integer that can hold a pointer. It cannot be a kernel argument.",
  }),
];
