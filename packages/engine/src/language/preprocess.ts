import { limits } from "@clplay/protocol";
import { runClang } from "./clang.ts";
import type { Unit } from "./unit.ts";

/** `# 12 "name" 1 3`, where a 3 marks one of clang's own headers. */
const LINE_MARKER = /^# \d+ "(.*)"([ \d]*)$/;

/** Keeps the user's own lines, with at most one empty line in a row. */
function withoutClangsLines(output: string): string {
  let isUsers = true;
  const lines = output.split(/\r?\n/).flatMap((line) => {
    const [, name, flags = ""] = LINE_MARKER.exec(line) ?? [];
    if (name === undefined) return isUsers ? line.trimEnd() : [];
    isUsers = !name.startsWith("<") && !flags.includes("3");
    return "";
  });
  return `${lines
    .filter((line, at) => line !== "" || lines[at - 1])
    .join("\n")
    .trimEnd()}\n`;
}

/** The main file and the user's headers after `clang -E`. */
export async function preprocess(unit: Unit, seconds: number, signal: AbortSignal): Promise<string> {
  const bounds = { seconds, signal, mostBytes: limits.sourceBytes, subject: "The preprocessed source" };
  const { output, withoutPaths } = await runClang(unit, ["-E", "-w"], bounds);
  return withoutPaths(withoutClangsLines(output));
}
