import type { Tolerance } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { limits } from "@clplay/protocol/limits";
import { type Command, InvalidArgumentError, Option } from "commander";

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

const numberWhere = (isValid: (value: number) => boolean, expected: string) => (text: string) => {
  if (text.trim() === "" || !isValid(Number(text))) throw new InvalidArgumentError(`Expected ${expected}.`);
  return Number(text);
};

export const port = numberWhere(
  (value) => Number.isInteger(value) && value >= 0 && value <= 65_535,
  "a port from 0 to 65535",
);
export const count = numberWhere((value) => Number.isInteger(value) && value >= 0, "a whole number");
export const amount = numberWhere((value) => value >= 0, "a number that is not negative");
export const positive = numberWhere((value) => Number.isInteger(value) && value > 0, "a whole number above 0");
const seconds = numberWhere(
  (value) => value > 0 && value <= limits.longestTimeoutSeconds,
  `seconds, above 0 and up to ${limits.longestTimeoutSeconds}`,
);

export function launchRange(text: string): { first: number; last: number } {
  const [, from, dash, to] = /^(\d{1,15})(-(\d{1,15})?)?$/.exec(text === "all" ? "1-" : text) ?? [];
  const [first, last] = [Number(from), Number(dash ? (to ?? Number.MAX_SAFE_INTEGER) : from)];
  if (!(first >= 1 && last >= first))
    throw new InvalidArgumentError("Expected 3, 3-5, 3- or all. A kernel's first launch is 1.");
  return { first, last };
}

export function byteCount(text: string): number {
  const [, number, unit = ""] = /^(\d+(?:\.\d+)?) ?(?:([KMGT])i?)?B?$/i.exec(text) ?? [];
  if (!Number(number)) throw new InvalidArgumentError("Expected a size such as 500M or 20G.");
  return Math.floor(Number(number) * 1024 ** ["", "K", "M", "G", "T"].indexOf(unit.toUpperCase()));
}

export interface JsonFlags {
  json?: boolean;
}
export const withJson = (command: Command) => command.option("--json", "print one JSON value and nothing else");

export interface DeviceFlags extends JsonFlags {
  device?: string[];
}
export const withDevice = (command: Command) =>
  withJson(command).option(
    "-d, --device <device>",
    "an id, PLATFORM:DEVICE indices, a part of a name, or all",
    repeated,
  );

export interface SourceFlags {
  options?: string;
  define?: string[];
  include?: string[];
  prelude?: string[];
}
export const withSource = (command: Command) =>
  command
    .option("--options <text>", "build options, in place of the document's")
    .option("-D, --define <name=value>", "define a macro", repeated)
    .option("-I, --include <folder>", "search a folder for headers", repeated)
    .option("--prelude <file>", "a file that goes before the source, in place of the document's", repeated);

export interface ProgramFlags extends DeviceFlags, SourceFlags {
  timeout?: number;
  trust?: boolean;
}
export const withProgram = (command: Command) =>
  withSource(withDevice(command))
    .option("--timeout <seconds>", "stop a build or a run after this long", seconds)
    .option("--trust", "let a link use unknown options and read your files");

export const withTolerance = (command: Command, what: string, against: string) =>
  command
    .option("--abs <tolerance>", `how far ${what} may differ`, amount)
    .option("--rel <tolerance>", `the same, relative to ${against}`, amount)
    .option("--ulp <tolerance>", "the same, in units in the last place", amount);
export const toleranceOf = ({ abs, rel, ulp }: Tolerance) =>
  (abs ?? rel ?? ulp) === undefined ? undefined : { abs, rel, ulp };

export interface LaunchFlags extends ProgramFlags {
  case?: string;
  kernel?: string;
  global?: string;
  local?: string;
  offset?: string;
  arg?: string[];
}
export const withLaunch = (command: Command) =>
  command
    .option("--case <name>", "take the document as this test case of it has it")
    .option("--kernel <name>", "the kernel to launch")
    .option("--global <sizes>", "the global size, such as 1024 or 64,64")
    .option("--local <sizes>", "the local size")
    .option("--offset <sizes>", "the first work-item's global id")
    .option(
      "--arg <name=value>",
      "numbers or a file, or for a buffer also zero, ramp, random, null or &name[offset]",
      repeated,
    );

export interface RunningFlags extends LaunchFlags {
  repeats?: number;
  save?: string[];
}
export const withRun = (command: Command) =>
  withLaunch(withProgram(command))
    .option("--repeats <count>", "how many timed repeats to make", count)
    .option(
      "--save <name=file>",
      "save a whole buffer as raw bytes, .npy, .csv or .png; argb:FILE.png or rgba:FILE.png unpacks ints",
      repeated,
    );

/** For a flag of a related command that this one cannot take. */
export const refused = (flags: string, reason: string) =>
  new Option(flags).hideHelp().argParser(() => {
    throw badInput(reason);
  });
