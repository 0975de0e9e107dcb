import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { commandFor } from "./index.ts";

const link = "http://localhost:4680/#s=1.ab-c_d";

/** The arguments that a `clplay` gets when a shell reads the line. */
const argumentsOf = (line) =>
  execFileSync("sh", ["-c", `clplay() { printf '%s\\0' "$@"; }; ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);

test("names a device only where one is given", () => {
  expect(commandFor({ verb: "run", link })).toBe(`clplay run '${link}'`);
  expect(commandFor({ verb: "tune", link, device: "pocl" })).toBe(`clplay tune -d pocl '${link}'`);
});

test.each(["Intel(R) Core(TM) i7 @ 2.60GHz", `it's "$HOME" \`echo no\` \\ *; echo no`, "größe\n~ #"])(
  "a shell gives back the device %j",
  (device) => expect(argumentsOf(commandFor({ verb: "build", link, device }))).toEqual(["build", "-d", device, link]),
);
