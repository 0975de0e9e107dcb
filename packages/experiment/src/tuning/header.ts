import type { Configuration } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { bareName } from "@clplay/source/macros";
import { LOCAL_NAMES } from "./space.ts";

/** For a kernel and its host program alike. Each macro gives way to a `-D`, so that the kernel can be swept again. */
export function headerOf({ defines, local }: Configuration, deviceName: string): string {
  const sizes = (local ?? []).map((size, at) => [`TUNED_${LOCAL_NAMES[at]?.toUpperCase()}`, String(size)] as const);
  const macros = [...Object.entries(defines), ...sizes].map(([name, value]) => {
    if (/(\\|\?\?\/)\s*$|\/\*(?!.*\*\/)/.test(value))
      throw badInput(`${name}=${value} cannot go into a header, where it would run on into the next line.`);
    return `#ifndef ${bareName(name)}\n#define ${name} ${value}\n#endif\n`;
  });
  return `// The winner of a sweep on ${deviceName.replace(/[^ -~]/g, " ")}.\n${macros.join("")}`;
}
