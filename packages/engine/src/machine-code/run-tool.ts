import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readBytes } from "@clplay/jobs/disk";
import { layOut } from "@clplay/jobs/lay-out";
import type { ProgramJob } from "@clplay/jobs/program";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import { ClplayError, formatBytes, limits } from "@clplay/protocol";
import type { Listing } from "@clplay/source/machine-code";
import pLimit from "p-limit";
import { sha256 } from "../build/prepared-program.ts";
import { ToolProcess, timedOut } from "../language/tool-process.ts";
import { unlessAborted } from "../promises.ts";
import type { CpuLoad } from "../scheduling/cpu-load.ts";
import { SharedWork } from "./shared-work.ts";
import { CodeTools, type ToolName } from "./tools.ts";

/** The source's name in a tool's folder. The reader of logs knows it for a temporary copy. */
export const SOURCE = "CompileSource";

export interface ToolCall {
  /** Its source and headers are laid out in the folder. */
  program?: ProgramJob;
  files?: Record<string, string | Uint8Array>;
  /** The files to bring back. */
  keep?: RegExp;
  variables?: Record<string, string>;
}

export interface ToolOutput {
  text: string;
  /** Its standard error. */
  log: string;
  files: Map<string, Buffer>;
  /** Its first reading is kept with it. */
  listing?: Listing;
}

/** A tool has ended by itself, and its log says why. */
export class ToolRefusal extends ClplayError {
  constructor(
    name: string,
    readonly log: string,
  ) {
    const lines = log.trim().split("\n");
    super("failed", `${name} failed: ${lines.find((line) => /\b(error|fatal)\b/i.test(line)) ?? lines.at(-1)}`);
  }
}

const sizeOf = ({ text, log, files }: ToolOutput) =>
  [...files.values()].reduce((sum, { length }) => sum + length, text.length + log.length);

const outputs = new SharedWork<ToolOutput>(limits.codeBytes, sizeOf);
const inTurn = pLimit(2);

const overLimit = (name: string) =>
  new ClplayError("limit", `The output of ${name} is over the limit of ${formatBytes(limits.codeBytes)}.`);

async function outputOf(name: string, tool: ToolProcess, folder: string, keep?: RegExp): Promise<ToolOutput> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const counted = (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > limits.codeBytes) throw overLimit(name);
    return chunk;
  };
  for await (const chunk of tool.child.stdout) chunks.push(counted(chunk));
  const ending = await tool.gone;
  const text = Buffer.concat(chunks).toString();
  // ocloc prints its log on standard output.
  if (typeof ending === "number" && ending !== 0) throw new ToolRefusal(name, tool.errors.trim() ? tool.errors : text);
  if (ending !== 0) throw tool.failure(ending);
  const kept = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile() && keep?.test(entry.name));
  const files = kept.map(({ name: file }) => [file, counted(readBytes(join(folder, file), limits.codeBytes))] as const);
  return { text, log: tool.errors, files: new Map(files) };
}

interface Bounds {
  isTrusted: boolean;
  seconds: number;
  cpuLoad: CpuLoad;
  signal?: AbortSignal;
}

/** Runs the tools of one request, each in a folder of its own. The same call is not made twice. */
export class ToolRunner extends CodeTools {
  constructor(private readonly bounds: Bounds) {
    super();
  }

  /** With its version, where the file's name has one. */
  nameOf(name: ToolName): string {
    return basename(this.pathOf(name));
  }

  async run(name: ToolName, args: string[], call: ToolCall = {}): Promise<ToolOutput> {
    const { isTrusted, seconds, cpuLoad, signal } = this.bounds;
    const path = this.pathOf(name);
    const inputs = Object.values(call.files ?? {}).map(sha256);
    const key = sha256(JSON.stringify([path, args, isTrusted, seconds, call.program?.key, inputs]));
    return outputs.get(key, (stop) => inTurn(() => cpuLoad.during(this.start(name, path, args, call, stop))), signal);
  }

  private async start(name: string, path: string, args: string[], call: ToolCall, stop: AbortSignal) {
    stop.throwIfAborted();
    const { isTrusted, seconds } = this.bounds;
    const { program, files = {}, keep, variables } = call;
    const folder = scratchFolder("tool");
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(timedOut(name, seconds)), seconds * 1000);
    let tool: ToolProcess | undefined;
    try {
      if (program) layOut(folder, program);
      if (program?.code.kind === "source") writeFileSync(join(folder, SOURCE), `${program.code.text}\n`);
      for (const [file, content] of Object.entries(files)) writeFileSync(join(folder, file), content);
      tool = new ToolProcess(name, path, args, folder, isTrusted, variables);
      tool.child.stdin.end();
      return await unlessAborted(outputOf(name, tool, folder, keep), AbortSignal.any([stop, late.signal]));
    } finally {
      clearTimeout(timer);
      tool?.kill();
      await tool?.gone;
      removeFolder(folder);
    }
  }
}

export function listingOf(output: ToolOutput, read: (text: string) => Listing): Listing {
  output.listing ??= read(output.text);
  return output.listing;
}

export function fileOf({ files }: ToolOutput, name: string): Buffer {
  const file = files.get(name);
  if (!file) throw new ClplayError("failed", "The compiler ended well, but wrote no code.");
  return file;
}
