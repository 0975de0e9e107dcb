import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import { ClplayError, formatBytes, limits } from "@clplay/protocol";
import pLimit from "p-limit";
import { unlessAborted } from "../promises.ts";
import { findClang, installAdvice } from "../tools.ts";
import { ToolProcess, timedOut } from "./tool-process.ts";
import { Tree } from "./tree.ts";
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

async function outputOf(clang: ToolProcess, withoutPaths: (text: string) => string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of clang.child.stdout as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > limits.sourceBytes)
      throw new ClplayError(
        "limit",
        `The preprocessed source is over the limit of ${formatBytes(limits.sourceBytes)}.`,
      );
    chunks.push(chunk);
  }
  const ending = await clang.gone;
  if (ending === 0) return withoutPaths(withoutClangsLines(Buffer.concat(chunks).toString()));
  const error = ending === 1 && /^.*\berror: .*/m.exec(clang.errors)?.[0];
  throw error ? new ClplayError("failed", withoutPaths(error)) : clang.failure(ending);
}

async function runClang(unit: Unit, seconds: number, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  const path = findClang();
  if (!path) throw new ClplayError("notFound", `clang was not found. ${installAdvice("clang")}`, "missingTool");
  const folder = scratchFolder("clang");
  const tree = new Tree(folder);
  const withoutPaths = (text: string) => tree.withoutPaths(text, unit);
  const args = [...tree.flagsFor(unit), "-E", "-w", "-fno-crash-diagnostics", tree.copyOf(unit.main)];
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(timedOut("clang", seconds)), seconds * 1000);
  let clang: ToolProcess | undefined;
  try {
    tree.update(unit.files, unit.folders);
    clang = new ToolProcess("clang", path, args, folder, unit.isTrusted);
    clang.child.stdin.end();
    return await unlessAborted(outputOf(clang, withoutPaths), AbortSignal.any([signal, timeout.signal]));
  } finally {
    clearTimeout(timer);
    clang?.kill();
    await clang?.gone;
    removeFolder(folder);
  }
}

const inTurn = pLimit(2);

/** The main file and the user's headers after `clang -E`. */
export const preprocess = (unit: Unit, seconds: number, signal: AbortSignal) => inTurn(runClang, unit, seconds, signal);
