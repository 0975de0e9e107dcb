import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diagnose } from "./index.ts";

const folder = new URL("fixtures/builds/", import.meta.url);

const PLATFORMS = {
  NVIDIA: "NVIDIA CUDA",
  PoCL: "Portable Computing Language",
  Intel: "Intel(R) OpenCL",
  Oclgrind: "Oclgrind",
  Mesa: "rusticl",
};

describe.each(readdirSync(folder))("%s", (name) => {
  const { files, folders = {}, options, expected, logs } = JSON.parse(readFileSync(new URL(name, folder), "utf8"));

  test.each(Object.keys(logs))("%s", (driver) => {
    const { log, status, expected: wanted = expected } = logs[driver];
    const device = { platform: PLATFORMS[driver.split(" ")[0]], languageVersions: [], extensions: [], features: [] };
    const read = (text, on) =>
      diagnose({ log: text, status, call: "clBuildProgram", options }, { main: "main.cl", files, folders }, on);
    const places = (diagnostics) =>
      diagnostics
        .filter(({ severity }) => severity !== "note")
        .map(({ severity, file, line, column }) => ({ severity, file, line, column }));

    expect(places(read(log, device))).toEqual(wanted);
    expect(places(read(log))).toEqual(wanted);
    expect(read(log.replaceAll("\n", "\r\n"))).toEqual(read(log));
    expect(JSON.stringify(read(log))).not.toMatch(/tempfile|_UNCACHED_|input\.cl|<kernel>/);
  });
});
