import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { directivesIn, fileOperandsOf, tokenize, withLinesJoined } from "./index.ts";
import { hostileText, SPLICES } from "./testing/texts.ts";

const folder = mkdtempSync(join(tmpdir(), "clplay-lexer-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** One process takes all the texts, each as a file of its own. */
function clang(flags, texts) {
  const files = texts.map((_, at) => `${at}.cl`);
  for (const [at, text] of texts.entries()) writeFileSync(join(folder, files[at]), text);
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 };
  const result = spawnSync("clang", ["-cc1", "-x", "cl", "-w", ...flags, ...files], options);
  if (result.error) throw result.error;
  return result;
}

const DUMPED = /(\w+) '(.*?)'\t(?: \[\w+\])*(?: \[UnClean='(.*?)'\])?\tLoc=<(\d+)\.cl:\d+:\d+>\n/gs;
const DIGRAPHS = { "<%": "{", "%>": "}", "<:": "[", ":>": "]", "%:": "#", "%:%:": "##" };
const KINDS = { raw_identifier: "name", numeric_constant: "number" };

function kindOf(clangs, text) {
  if (KINDS[clangs]) return KINDS[clangs];
  if (/^L?["']/.test(text)) return /^L?"/.test(text) ? "string" : "character";
  return clangs === "unknown" ? "other" : "punctuator";
}

test("random texts have the tokens that clang finds, at the same places", () => {
  // After a splice at the very end, clang's dump reads past the text.
  const texts = fc.sample(hostileText, { seed: 1, numRuns: 3000 }).map((text) => `${text};`);
  const found = texts.map(() => ({ tokens: [], end: 0, firstOnLine: true }));
  for (const [, kind, text, written = text, file] of clang(["-dump-raw-tokens"], texts).stderr.matchAll(DUMPED)) {
    const state = found[file];
    const start = state.end;
    state.end += written.length;
    if (kind === "unknown" && /^\s*$/.test(text)) state.firstOnLine ||= /[\r\n]/.test(text);
    else if (!/^\/[*/]/.test(text)) {
      const { firstOnLine, end } = state;
      // For an open quote that ends in a splice, the dump shows the line end after it too.
      const spelled = DIGRAPHS[text] ?? text.replace(/[\r\n]$/, "");
      state.tokens.push({ kind: kindOf(kind, text), text: spelled, firstOnLine, start, end });
      state.firstOnLine = false;
    }
  }
  for (const [at, text] of texts.entries()) {
    const [ours, clangs] = [[...tokenize(text)], found[at].tokens];
    const plain = ({ kind, text, firstOnLine }) => ({ kind, text, firstOnLine });
    expect(ours.map(plain), JSON.stringify(text)).toEqual(clangs.map(plain));
    // clang counts a splice just before a token, or after an open quote, as a part of it.
    for (const [index, { start, end }] of ours.entries()) {
      const around = [text.slice(clangs[index].start, start), text.slice(end, clangs[index].end)];
      expect([start >= clangs[index].start, end <= clangs[index].end]).toEqual([true, true]);
      expect(around.map(withLinesJoined), JSON.stringify(text)).toEqual(["", ""]);
    }
  }
});

test("random directives name the files that clang includes", () => {
  const gap = fc.constantFrom("", " ", "\t", "/**/", "/*\n*/", "\0");
  const word = fc.constantFrom("include", "include_next", "import");
  const name = fc.constantFrom('"@"', "<@>", "<a//@>", "<a/*/@>", "<it's/@>", '"a//@"');
  const include = fc.tuple(gap, fc.constantFrom("#", "%:", "??="), gap, word, gap, name).map((parts) => parts.join(""));
  const before = fc.constantFrom("", "", "", "x ", "// ", "'", "#warning /* \n", "x /*\n*/", '"/*"\n', "#define A ");
  const line = fc.tuple(
    before,
    include,
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.nat(),
    fc.constantFrom("", ...SPLICES),
  );
  const lines = fc.sample(line, { seed: 2, numRuns: 3000 }).map(([before, include, end, place, splice], at) => {
    const text = before + include.replace("@", `h${at}.h`);
    // Within a trigraph or before a line end, a splice would change the meaning.
    const cut = text.length - 1 - (place % text.length);
    const fits = !/[?\n]/.test(text.slice(Math.max(cut - 1, 0), cut + 1));
    return text.slice(0, cut) + (fits ? splice : "") + text.slice(cut) + end;
  });
  const text = lines.join("");
  const { stdout } = clang(["-Eonly", "-MG", "-MT", "target", "-dependency-file", "-", "-sys-header-deps"], [text]);
  const ours = [...directivesIn(text)].flatMap(fileOperandsOf).map((file) => /h\d+\.h(?=[">]$)/.exec(file.text)?.[0]);
  expect(ours.length).toBeGreaterThan(1000);
  expect(ours).toEqual(stdout.match(/h\d+\.h/g));
});
