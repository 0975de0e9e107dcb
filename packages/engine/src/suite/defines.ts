import { badInput, hasOwnProgram, type TestCase } from "@clplay/protocol";
import { bareName } from "@clplay/source/macros";
import { optionsOf } from "@clplay/source/options";
import { isCSharpFile } from "@clplay/source/text";
import { includesOf, type Project } from "../project/includes.ts";

/** A driver's own headers may read these. */
const RESERVED = /^(_|cl_)/i;

const wordsIn = (...texts: string[]) => new Set(texts.flatMap((text) => text.match(/\w+/g) ?? []));

/**
 * The document's defines that no compiler can meet, such as sizes. Cases that differ only in those share one program.
 * Where the text does not tell, there are none.
 */
export function unreadDefinesOf(project: Project): string[] {
  const { document } = project;
  if (typeof document.files[document.main] !== "string" || isCSharpFile(document.main)) return [];
  // Such a reference reads other text, and is told from the program by its defines.
  if (Object.values(document.buffers ?? {}).some(({ expect }) => hasOwnProgram(expect))) return [];
  const texts: string[] = [];
  for (const platform of ["", ...Object.keys(document.platformOptions ?? {})]) {
    const options = optionsOf(document, { platform, suffix: "" });
    const { files, computed, missing } = includesOf(project, options);
    // An option such as `-include` brings text that the scan does not see.
    if (computed.size + missing.size > 0 || options.flags.some((flag) => !/^-(cl-|[wW])/.test(flag))) return [];
    texts.push(...files.values(), ...options.defines.values());
  }
  if (texts.some((text) => text.includes("##"))) return [];
  const words = wordsIn(...texts);
  return Object.keys(document.defines ?? {}).filter((name) => !words.has(bareName(name)) && !RESERVED.test(name));
}

/** With a misspelt define, a case would pass by testing the document's own values once more. */
export function checkDefines(
  { document: { buffers, launches, steps } }: Project,
  unread: string[],
  testCase?: TestCase,
): void {
  const inSetup = wordsIn(JSON.stringify([buffers, launches, steps]));
  const idle = Object.keys(testCase?.defines ?? {}).find((name) => unread.includes(name) && !inSetup.has(name));
  if (idle) throw badInput(`Case ${testCase?.name}: no source, size or argument uses the define ${idle}.`);
}
