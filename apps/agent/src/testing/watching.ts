import { expect } from "vitest";
import { documentWith } from "./running.ts";

export const checkOf = ({ checks }, wanted) => checks.find(({ name }) => name === wanted);

/** `floats` elements for each of some buffers. */
export const floatBuffers = (names, count = 64) =>
  Object.fromEntries([...names].map((name) => [name, { type: "float", count, init: { kind: "ramp", start: 1 } }]));

/** One launch of each kernel of a source, with 64 work-items in groups of 16. */
export const launchingAll = (source, rest = {}) =>
  documentWith(source, {
    launches: [...source.matchAll(/kernel void (\w+)/g)].map(([, kernel]) => ({ kernel, global: [64], local: [16] })),
    ...rest,
  });

/** Each line that ends in `// TEXT` must have just one error or warning, which starts so, and no other line has any. */
export function expectMarkedLines({ diagnostics }, source) {
  const wanted = source.split("\n").flatMap((text, at) => {
    const start = /\/\/ (.*)/.exec(text)?.[1];
    return start ? [[at + 1, start]] : [];
  });
  const found = diagnostics
    .filter(({ severity, stage, line }) => severity !== "note" && stage === "run" && line)
    .map(({ line, message }) => [line, message.slice(0, wanted.find(([at]) => at === line)?.[1].length)])
    .sort(([a], [b]) => a - b);
  expect(found).toEqual(wanted);
}
