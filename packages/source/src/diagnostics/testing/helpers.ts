import type { Device, Diagnostic } from "@clplay/protocol";
import { diagnose, type Sources } from "../index.ts";

export const sourcesOf = (files: string | Sources["files"], rest: Partial<Sources> = {}): Sources => ({
  main: "main.cl",
  files: typeof files === "string" ? { "main.cl": files } : files,
  folders: { inc0: "" },
  ...rest,
});

export const deviceWith = (facts: Partial<Device> = {}) =>
  ({ platform: "Test", languageVersions: ["CL1.1", "CL1.2"], extensions: [], features: [], ...facts }) as Device;

export const failedBuild = (log: string, sources: Sources, device?: Device, options = "") =>
  diagnose({ log, status: -11, call: "clBuildProgram", options }, sources, device);

/** Such as `error main.cl:2:16-18`. */
export function outline({ severity, file, line, column, endColumn }: Diagnostic): string {
  const place = [file, line, column].filter((part) => part !== undefined).join(":");
  return `${severity} ${place}${endColumn ? `-${endColumn}` : ""}`.trim();
}

/** The text under a diagnostic's marker. */
export const marked = ({ file = "", line = 0, column = 0, endColumn = 0 }: Diagnostic, { files }: Sources) =>
  files[file]?.split(/\r\n|\r|\n/)[line - 1]?.slice(column - 1, endColumn - 1);
