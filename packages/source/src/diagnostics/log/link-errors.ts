import type { Entry } from "./entry.ts";

/** PoCL, NVIDIA, Intel's CPU runtime, rusticl, ROCm and Intel's GPU driver. */
const MISSING_SYMBOLS = [
  /^Cannot find symbol (\S+) in kernel library/,
  /^ptxas fatal +: Unresolved extern (?:function|variable) '([^']+)'/,
  /^JIT session error: Symbols not found: \[([^\]]+)\]/,
  /^\(file=[^)]*\): Unresolved external reference to "([^"]+)"/,
  /^(?:ld\.)?lld: error: undefined (?:hidden |protected )?symbol: ([^\s(]+)/,
  /^error: undefined reference to [`']([^'(]+)/,
];

/** An overloaded function is linked as `_Z`, its name's length, its name and its parameters. PoCL prefixes built-ins. */
function sourceName(symbol: string): string {
  const [prefix, length] = /^_Z(\d{1,4})/.exec(symbol) ?? [];
  return (prefix ? symbol.slice(prefix.length, prefix.length + Number(length)) : symbol).replace(/^_cl_/, "");
}

export function readLinkErrors(line: string): Entry[] {
  const listed = MISSING_SYMBOLS.map((form) => form.exec(line)?.[1]).find(Boolean);
  return (listed?.match(/[^\s,]+/g) ?? [])
    .map(sourceName)
    .map((symbol) => ({ severity: "error", message: `undefined symbol '${symbol}' when linking`, symbol }));
}
