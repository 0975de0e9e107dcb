import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CappedText } from "../capped-text.ts";
import { OutputReader } from "./output.ts";

test("only shown output is passed on, wherever the pipe cuts it", async () => {
  const bytes = Buffer.from("hidden\0mark+shown é \0ma\0mark-hidden\0mark+!\0mark.");
  const whole = fc.asyncProperty(fc.uniqueArray(fc.nat(bytes.length)), async (cuts) => {
    const pipe = new PassThrough();
    const shown = [];
    const done = new OutputReader(pipe, "\0mark").follow((text) => shown.push(text));
    const ends = [0, ...cuts.sort((a, b) => a - b), bytes.length];
    for (let at = 1; at < ends.length; at++) {
      pipe.write(bytes.subarray(ends[at - 1], ends[at]));
      await new Promise(setImmediate);
    }
    await done;
    expect(shown.join("")).toBe("shown é \0ma!");
  });
  await fc.assert(whole, { seed: 1 });
});

test("text past a limit is cut off, with one note", () => {
  const log = new CappedText("The log", 5);
  for (const text of ["abc", "defg", "hij"]) log.add(text);
  expect(log.text).toBe("abcde\n[The log is cut off at its limit of 5 bytes.]\n");
});
