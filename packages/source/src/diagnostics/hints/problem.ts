import type { Device } from "@clplay/protocol";

/** What a hint can go by. */
export interface Problem {
  message: string;
  /** The name that the compiler or the linker does not know, if that is the problem. */
  unknownName: string;
  /** The token at the marker, and the text of its line just before and from the marker. */
  token: string;
  before: string;
  after: string;
  placed: boolean;
  options: string[];
  device?: Device;
}

export type Hint = (problem: Problem) => string | undefined;

/** The value of `-cl-std`, of which the last one counts. */
export const standardOf = (options: string[]) =>
  options.findLast((option) => option.startsWith("-cl-std="))?.slice("-cl-std=".length);
