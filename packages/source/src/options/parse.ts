import type { ClDocument, Device } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { quoteWord, splitOptions } from "./split.ts";

export interface BuildOptions {
  flags: string[];
  includeFolders: string[];
  /** By name, with a function-like macro's parameter list. */
  defines: Map<string, string>;
}

/** Reads `NAME` or `NAME=VALUE`. */
export function parseDefine(text: string): [name: string, value: string] {
  const [, name, value = "1"] = /^([A-Za-z_]\w*(?:\([\w, .]*\))?)(?:=([^\r\n\0]*))?$/.exec(text) ?? [];
  if (!name) throw badInput(`"${text}" is not a define. Write NAME or NAME=VALUE, on one line.`);
  return [name, value];
}

export function parseOptions(text: string): BuildOptions {
  const options: BuildOptions = { flags: [], includeFolders: [], defines: new Map() };
  if (text.includes("\0")) throw badInput("The build options hold a NUL character.");
  const words = splitOptions(text).values();
  for (const word of words) {
    if (!/^-[DI]/.test(word)) {
      options.flags.push(word);
      continue;
    }
    const value = word.slice(2) || words.next().value;
    if (!value) throw badInput(`The build option ${word} needs a value after it.`);
    if (word.startsWith("-I")) options.includeFolders.push(value.replaceAll("\\", "/"));
    else options.defines.set(...parseDefine(value));
  }
  return options;
}

export const formatOptions = ({ flags, defines, includeFolders }: BuildOptions) =>
  [
    ...flags,
    ...[...defines].map(([name, value]) => `-D${name}=${value}`),
    ...includeFolders.map((folder) => `-I${folder}`),
  ]
    .map(quoteWord)
    .join(" ");

type Platform = Pick<Device, "platform" | "suffix">;

export function isForPlatform(key: string, { platform, suffix }: Platform): boolean {
  const wanted = key.trim().toLowerCase();
  return wanted !== "" && (platform.toLowerCase().includes(wanted) || suffix.toLowerCase() === wanted);
}

/** A document's options and defines for one platform or, with none given, for all platforms together. */
export function optionsOf(document: ClDocument, platform?: Platform): BuildOptions {
  const limited = Object.entries(document.platformOptions ?? {}).filter(
    ([key]) => !platform || isForPlatform(key, platform),
  );
  const parts = [document.options ?? "", ...limited.map(([, text]) => text)].map(parseOptions);
  const table = Object.entries(document.defines ?? {}).map(([name, value]) => [name, String(value)] as const);
  return {
    flags: parts.flatMap(({ flags }) => flags),
    includeFolders: parts.flatMap(({ includeFolders }) => includeFolders),
    defines: new Map([...parts.flatMap(({ defines }) => [...defines]), ...table]),
  };
}
