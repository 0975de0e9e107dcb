import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll } from "vitest";
import { Sandbox, testDevices } from "./harness.ts";

export const kernel = (body) => `kernel void k(global int *o)\n{\n    ${body}\n}\n`;

/** 40 macros, each twice the one before. */
export const MACRO_BOMB = [
  "#define M0 1+",
  ...Array.from({ length: 40 }, (_, at) => `#define M${at + 1} M${at} M${at}`),
  kernel("o[0] = M40 1;"),
].join("\n");

/** One agent and one client for a test file. In `program` and `at`, the first file is the main one. */
export function sharedEditor() {
  const sandbox = new Sandbox();
  const editor = {
    sandbox,
    program(source, rest = {}, device = editor.pocl) {
      const files = typeof source === "string" ? { "k.cl": source } : source;
      return { device: device.id, document: { version: 1, main: Object.keys(files)[0], files, ...rest } };
    },
    /** The place of the one `§` in the files, which is taken out. */
    at(source) {
      const { files } = editor.program(source).document;
      const file = Object.keys(files).find((name) => files[name].includes("§"));
      const above = files[file].split("§")[0].split("\n");
      const program = editor.program({ ...files, [file]: files[file].replace("§", "") });
      return { ...program, file, line: above.length, column: above.at(-1).length + 1 };
    },
    analyze: async (...args) => (await editor.client.call("analyze", editor.program(...args))).diagnostics,
  };
  beforeAll(async () => {
    editor.agent = await sandbox.serve();
    editor.client = await editor.agent.connect();
    Object.assign(editor, await testDevices(editor.client));
  });
  afterAll(() => sandbox.dispose());
  return editor;
}

/** The live processes whose name starts with `clang`. */
export function clangProcesses() {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const [, name, state, parent] = /\((.*)\) (\S) (\d+)/.exec(readFileSync(`/proc/${pid}/stat`, "utf8"));
      const isClang = name.startsWith("clang") && state !== "Z";
      return isClang ? [{ pid: Number(pid), parent: Number(parent), isBusy: state === "R" }] : [];
    } catch {
      return [];
    }
  });
}

export const clangsOf = ({ child }) => clangProcesses().filter(({ parent }) => parent === child.pid);
