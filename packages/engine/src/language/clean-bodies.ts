import type { Diagnostic } from "@clplay/protocol";
import { scanIncludes } from "@clplay/source/includes";
import { type Body, bodiesIn, withoutBodies, withoutComments } from "@clplay/source/lexer";
import { LRUCache } from "lru-cache";
import { sha256 } from "../build/prepared-program.ts";
import { bodiesStandAlone } from "./standalone-bodies.ts";
import type { Unit } from "./unit.ts";

/** A key stands for the body and for all that it can see: the set-up, and the text above it without the other bodies. */
function keyedBodiesIn(text: string, setupKey: string) {
  let [above, hashedTo] = [setupKey, 0];
  return Array.from(bodiesIn(text), (body) => {
    above = sha256(above + withoutComments(text.slice(hashedTo, body.start)));
    hashedTo = body.end;
    return { ...body, key: sha256(above + text.slice(body.start, body.end)) };
  });
}

/** Stands for the headers and all that they can see. There is none where an include follows the first body's start. */
function headersKey({ setupKey }: Unit, main: string, first?: Body): string | undefined {
  if (!first || scanIncludes(main.slice(first.start)).length > 0) return undefined;
  return sha256(setupKey + main.slice(0, first.start));
}

/**
 * Remembers the function bodies in which clangd has found nothing, so that it need not read them again. In a long file
 * and its headers they are most of its work, and a keystroke changes one at most.
 */
export class CleanBodies {
  private readonly keys = new LRUCache<string, true>({ max: 20_000 });
  private headers?: { setupKey: string; emptied: Unit["files"] };

  /** The unit's files with clean bodies emptied, but for the one at `keptLine` of the main file. */
  abridge(unit: Unit, keptLine = 0): { files: Unit["files"]; learnFrom(diagnostics: Diagnostic[]): void } {
    const whole = unit.files.get(unit.main) ?? "";
    const bodies = bodiesStandAlone(unit) ? keyedBodiesIn(whole, unit.setupKey) : [];
    const clean = bodies.filter(
      ({ firstLine, lastLine, key }) => (keptLine < firstLine || lastLine < keptLine) && this.keys.get(key),
    );
    const key = headersKey(unit, whole, bodies[0]);
    const headers = key && this.keys.get(key) ? this.emptiedHeaders(unit) : unit.files;
    return {
      files: new Map(headers).set(unit.main, withoutBodies(whole, clean)),
      learnFrom: (diagnostics) => this.learn(unit, bodies, key, diagnostics),
    };
  }

  /** After an error, clang may skip text and leaves out some warnings. */
  private learn(
    unit: Unit,
    bodies: (Body & { key: string })[],
    headersKey: string | undefined,
    diagnostics: Diagnostic[],
  ): void {
    const main = unit.nameOf(unit.main);
    const lineOf = ({ file, line = 0 }: Diagnostic) => (file === main ? line : 0);
    const lines = diagnostics.map(lineOf);
    const firstError = Math.min(...diagnostics.filter(({ severity }) => severity === "error").map(lineOf));
    for (const { firstLine, lastLine, key } of bodies) {
      if (lastLine < firstError && !lines.some((line) => firstLine <= line && line <= lastLine))
        this.keys.set(key, true);
    }
    if (headersKey && (bodies[0]?.firstLine ?? 0) < firstError) this.keys.set(headersKey, true);
  }

  private emptiedHeaders({ setupKey, files, main }: Unit): Unit["files"] {
    if (this.headers?.setupKey !== setupKey) {
      const emptied = [...files]
        .filter(([path]) => path !== main)
        .map(([path, text]) => [path, withoutBodies(text)] as const);
      this.headers = { setupKey, emptied: new Map(emptied) };
    }
    return this.headers.emptied;
  }
}
