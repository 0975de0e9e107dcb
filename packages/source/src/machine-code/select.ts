import type { CodeLine, Diagnostic } from "@clplay/protocol";
import type { ListedKernel, ListedLine, Listing, TablePlace } from "./listing.ts";

export type FindLine = (place: TablePlace) => { file: string; line: number } | undefined;

/** In PTX, a call has the function's name on a line of its own. */
const MAY_CALL = /call|jmp|\bbl?\s|@(got)?(pc)?rel|^\s*[\w$]+,$/i;

const byOwner = new WeakMap<Listing, Map<string | undefined, ListedLine[]>>();

function functionsOf(listing: Listing) {
  let functions = byOwner.get(listing);
  if (functions) return functions;
  functions = new Map();
  for (const line of listing.lines) if (!functions.get(line.owner)?.push(line)) functions.set(line.owner, [line]);
  byOwner.set(listing, functions);
  return functions;
}

/** Each kernel's lines and then those of the functions that it calls, each function once. */
function reachedFrom(listing: Listing, kernels: ListedKernel[]): ListedLine[] {
  const functions = functionsOf(listing);
  const reached = new Set<string>();
  for (const { name, symbols = [name] } of kernels) {
    const own = new Set(symbols);
    for (const symbol of own) {
      reached.add(symbol);
      for (const { text, kind } of functions.get(symbol) ?? []) {
        if (kind || !MAY_CALL.test(text)) continue;
        for (const word of text.match(/%?[\w$.]+/g) ?? []) if (functions.has(word)) own.add(word);
      }
    }
  }
  return [...reached].flatMap((symbol) => functions.get(symbol) ?? []);
}

function placeOfLine({ places = [] }: ListedLine, find: FindLine) {
  for (const place of places) if (find(place)) return find(place);
  return undefined;
}

/** The code of these kernels, with the user's places. A program with no kernels shows all that it has. */
export function linesFor(listing: Listing, kernels: ListedKernel[], find: FindLine, directives = false): CodeLine[] {
  const outside = functionsOf(listing).get(undefined) ?? [];
  const lines = listing.kernels.length === 0 ? listing.lines : [...outside, ...reachedFrom(listing, kernels)];
  return lines
    .filter(({ kind }) => directives || kind !== "directive")
    .map((line) => ({ text: line.text, kind: line.kind, isSpill: line.isSpill, ...placeOfLine(line, find) }));
}

/** The constants in memory that this code names, and those that they name. */
export function constantsFor({ constants }: Listing, code: CodeLine[]): CodeLine[] | undefined {
  if (!constants) return undefined;
  const namedIn = (text: string) => (text.match(/[%@]?[\w$.]+/g) ?? []).filter((word) => constants.has(word));
  const reached = new Set(code.flatMap(({ text, kind }) => (kind === "directive" ? [] : namedIn(text))));
  for (const symbol of reached) for (const other of constants.get(symbol)?.flatMap(namedIn) ?? []) reached.add(other);
  const shown = new Set(code.map(({ text }) => text));
  // Several symbols can stand for the same lines.
  return [...new Set([...reached].map((symbol) => constants.get(symbol) ?? []))]
    .flat()
    .flatMap((text): CodeLine[] => (shown.has(text) ? [] : [{ text, kind: "directive" }]));
}

/** A warning for each line at which a kernel spills. Spills at no line of the user's make one with no place. */
export function spillsOf(listing: Listing, find: FindLine): Diagnostic[] {
  return listing.kernels.flatMap((kernel) => {
    if (!kernel.spillBytes) return [];
    const stores = reachedFrom(listing, [kernel]).flatMap((line) => (line.isSpill && placeOfLine(line, find)) || []);
    const counts = new Map<string, { file: string; line: number; count: number }>();
    for (const place of stores) {
      const key = `${place.line} ${place.file}`;
      counts.set(key, { ...place, count: (counts.get(key)?.count ?? 0) + 1 });
    }
    const spills = `${kernel.name} runs out of registers, and spills ${kernel.spillBytes} bytes to private memory`;
    if (counts.size === 0) return { severity: "warning", message: spills } as const;
    const doubt = kernel.hasDoubtfulSpills ? ", unless they are to a private array" : "";
    return [...counts.values()].map(
      ({ count, ...place }): Diagnostic => ({
        severity: "warning",
        message: `${spills}: ${count} of its stores ${count === 1 ? "is" : "are"} at this line${doubt}`,
        ...place,
      }),
    );
  });
}
