import { sum } from "@clplay/experiment/data";
import { placeOf } from "@clplay/protocol";
import { isStream, type Output } from "../outputs.ts";
import { printable } from "../terminal.ts";
import { countFailed, type TestResult } from "./results.ts";

/** XML cannot hold most control characters in any form. In an attribute, it turns plain tabs and line ends into spaces. */
const escaped = (text: string, special = /[<>&]/g) =>
  printable(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(special, (character) => `&#${character.charCodeAt(0)};`);

function element(name: string, attributes: Record<string, string | number>, content: string | string[] = []): string[] {
  const listed = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value), /[<>&"\t\n]/g)}"`);
  const start = `<${name}${listed.join("")}`;
  if (content.length === 0) return [`${start}/>`];
  if (typeof content === "string") return [`${start}>${escaped(content)}</${name}>`];
  return [`${start}>`, ...content.map((line) => `  ${line}`), `</${name}>`];
}

function testCaseOf({
  file,
  testCase,
  device,
  verdict,
  reason = "It failed.",
  diagnostics = [],
  output,
  seconds,
}: TestResult): string[] {
  const lines = diagnostics.map((told) => `${placeOf(told) || file}: ${told.severity}: ${told.message}`);
  const name = `${testCase?.name ?? file}${device ? ` on ${device.name}` : ""}`;
  return element("testcase", { name, classname: file, file, time: seconds }, [
    ...(verdict === "failed" ? element("failure", { message: reason }, [reason, ...lines].join("\n")) : []),
    ...(output ? element("system-out", {}, output) : []),
  ]);
}

const countsOf = (results: TestResult[]) => ({
  tests: results.length,
  failures: countFailed(results),
  errors: 0,
  time: sum(results.map(({ seconds }) => seconds)).toFixed(3),
});

const isReport = (old: Buffer) => old.length === 0 || old.subarray(0, 4096).includes("<testsuite");

/** In `--junit *.clplay.json`, the first document is taken for the report's name. So only a report is replaced. */
export const junitOutput = (path: string): Output => (isStream(path) ? { path } : { path, isOwn: isReport });

/** A suite for each document. */
export function junitOf(results: TestResult[]): string {
  const suites = [...new Set(results.map(({ file }) => file))].flatMap((name) => {
    const own = results.filter(({ file }) => file === name);
    return element("testsuite", { name, ...countsOf(own) }, own.flatMap(testCaseOf));
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    ...element("testsuites", { name: "clplay", ...countsOf(results) }, suites),
    "",
  ].join("\n");
}
