import { quoteWord } from "../options/index.ts";

export interface CommandLine {
  verb: "build" | "run" | "tune";
  link: string;
  /** Anything that `-d` takes. */
  device?: string;
}

/** The line for a POSIX shell that does what the page does. */
export const commandFor = ({ verb, link, device }: CommandLine): string =>
  ["clplay", verb, ...(device === undefined ? [] : ["-d", device]), link].map(quoteWord).join(" ");
