import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { bundled } from "@clplay/jobs/bundled";
import { fileError, namesIn, statOf } from "@clplay/jobs/disk";
import { badInput, messageOf } from "@clplay/protocol/errors";
import { splitOptions } from "@clplay/source/options";
import { sha256 } from "../build/prepared-program.ts";
import { discoverDrivers } from "../drivers/discover.ts";
import { findClang, installAdvice } from "../tools.ts";

/** A loader closes a library that offers no platform, and the hooks must stay. */
const FLAGS = ["-std=gnu11", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-z,nodelete", "-pthread", "-ldl"];

async function compile(compilers: string[][], sources: string[], output: string): Promise<void> {
  const failures = [];
  for (const [command = "", ...words] of compilers) {
    try {
      await promisify(execFile)(command, [...words, ...sources, ...FLAGS, "-o", output]);
      return;
    } catch (error) {
      const { code, stderr } = error as { code?: unknown; stderr?: string };
      if (code !== "ENOENT") failures.push(`${command}: ${stderr?.trim() || messageOf(error)}`);
    }
  }
  throw badInput(
    failures.length > 0
      ? `The library that captures launches does not compile. It needs the C library's headers, which Debian has in libc6-dev.\n${failures.join("\n")}`
      : `Capturing needs a C compiler, and ${compilers.map(([name]) => name).join(" or ")} was not found. ${installAdvice("gcc")}`,
  );
}

/** The library that goes into the application, compiled on first use. */
export async function captureLibrary(cacheFolder: string): Promise<string> {
  const files = namesIn(bundled("capture")).map((name) => join(bundled("capture"), name));
  const named = process.env.CLPLAY_CC;
  const key = sha256([process.arch, named, ...FLAGS, ...files.map((file) => readFileSync(file, "utf8"))].join("\0"));
  const path = join(cacheFolder, `libclplay-capture-${key.slice(0, 16)}.so`);
  if (path.includes(":"))
    throw badInput(`No loader takes a library in ${cacheFolder}. Set CLPLAY_HOME to a path with no colon.`);
  if (statOf(path)) return path;
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const compilers = named ? [splitOptions(named)] : [["cc"], [findClang() ?? "clang"]];
    await compile(
      compilers,
      files.filter((file) => file.endsWith(".c")),
      draft,
    );
    renameSync(draft, path);
    return path;
  } catch (error) {
    throw fileError(error, "write in", cacheFolder);
  } finally {
    if (statOf(draft)) rmSync(draft);
  }
}

const listed = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(":");

/** Both variables only add to what a loader does, so the application sees the drivers that it always does. */
export function attaching(library: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { drivers } = discoverDrivers({ ...env, CLPLAY_OCLGRIND: "" });
  return {
    OPENCL_LAYERS: listed(library, env.OPENCL_LAYERS),
    OCL_ICD_FILENAMES: listed(library, env.OCL_ICD_FILENAMES),
    CLPLAY_CAPTURE_DRIVERS: listed(...drivers.map((driver) => driver.library)),
  };
}
