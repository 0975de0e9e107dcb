import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import { ClplayError, formatBytes } from "@clplay/protocol";
import pLimit from "p-limit";
import { unlessAborted } from "../promises.ts";
import { findClang, installAdvice } from "../tools.ts";
import { ToolProcess, timedOut } from "./tool-process.ts";
import { Tree } from "./tree.ts";
import type { Unit } from "./unit.ts";

interface Bounds {
  seconds: number;
  mostBytes: number;
  /** Completes "… is over the limit". */
  subject: string;
  signal?: AbortSignal;
}

async function outputOf(
  clang: ToolProcess,
  { mostBytes, subject }: Bounds,
  withoutPaths: (text: string) => string,
): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of clang.child.stdout as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > mostBytes) throw new ClplayError("limit", `${subject} is over the limit of ${formatBytes(mostBytes)}.`);
    chunks.push(chunk);
  }
  const ending = await clang.gone;
  if (ending === 0) return Buffer.concat(chunks).toString();
  const error = ending === 1 && /^.*\berror: .*/m.exec(clang.errors)?.[0];
  throw error ? new ClplayError("failed", withoutPaths(error)) : clang.failure(ending);
}

async function run(unit: Unit, flags: string[], bounds: Bounds) {
  const { seconds, signal } = bounds;
  signal?.throwIfAborted();
  const path = findClang();
  if (!path) throw new ClplayError("notFound", `clang was not found. ${installAdvice("clang")}`, "missingTool");
  const folder = scratchFolder("clang");
  const tree = new Tree(folder);
  const withoutPaths = (text: string) => tree.withoutPaths(text, unit);
  const prelude = unit.prelude.flatMap((file) => ["-include", tree.copyOf(file)]);
  const args = [...tree.flagsFor(unit), ...prelude, ...flags, "-fno-crash-diagnostics", tree.copyOf(unit.main)];
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(timedOut("clang", seconds)), seconds * 1000);
  let clang: ToolProcess | undefined;
  try {
    tree.update(unit.files, unit.folders);
    clang = new ToolProcess("clang", path, args, folder, unit.isTrusted);
    clang.child.stdin.end();
    const stop = AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]);
    const output = await unlessAborted(outputOf(clang, bounds, withoutPaths), stop);
    return { output, withoutPaths, originalOf: (printed: string) => tree.originalOf(printed) };
  } finally {
    clearTimeout(timer);
    clang?.kill();
    await clang?.gone;
    removeFolder(folder);
  }
}

const inTurn = pLimit(2);

/** Runs clang on copies of a unit's files. The functions of the result turn those copies' paths into the user's. */
export const runClang = (unit: Unit, flags: string[], bounds: Bounds) => inTurn(run, unit, flags, bounds);
