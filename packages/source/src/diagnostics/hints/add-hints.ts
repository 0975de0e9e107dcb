import type { Device, Diagnostic } from "@clplay/protocol";
import { clip } from "../limits.ts";
import { type Sources, textsOf } from "../places/sources.ts";
import { quotedIn, tokenAt } from "../places/token.ts";
import { oddCharacter, oddDeclaration } from "./characters.ts";
import { missingExtension } from "./extensions.ts";
import { missingHeader } from "./headers.ts";
import { languageVersion } from "./language-versions.ts";
import { refusedOption } from "./options.ts";
import { otherLanguage } from "./other-languages.ts";
import type { Hint } from "./problem.ts";

const NEARBY = 200;
const UNKNOWN_NAME =
  /undeclared (identifier|function)|unknown type name|implicit declaration of function|^undefined symbol|^identifier .{1,300} is undefined/i;

const undefinedSymbol: Hint = ({ message, unknownName }) =>
  message.startsWith("undefined symbol")
    ? `${unknownName} is declared, but nothing defines it. Include the file with its body, or make it "static inline" if it is only "inline".`
    : undefined;

/** Names that start as OpenCL's own do are left out: those need another version or extension. */
const missingDefine: Hint = ({ unknownName: name }) =>
  /^(?!CLK?_)[A-Z][A-Z\d_]*$/.test(name)
    ? `If the host program defines ${name}, add -D ${name}=VALUE. If it puts another file first, make that a prelude.`
    : undefined;

/** Gives each error and warning whose cause is known a `hint`. Columns count UTF-16 units already. */
export function addHints(diagnostics: Diagnostic[], sources: Sources, options: string, device?: Device): Diagnostic[] {
  const texts = textsOf(sources);
  const words = options.match(/(?:"[^"]*"?|[^\s"]+){1,99}/g) ?? [];
  const hints = [
    refusedOption,
    oddCharacter,
    missingHeader(Object.keys(sources.files)),
    otherLanguage,
    missingExtension,
    languageVersion,
    oddDeclaration(texts),
    undefinedSymbol,
    missingDefine,
  ];
  return diagnostics.map((diagnostic) => {
    const { severity, file, line = 0, column } = diagnostic;
    if (severity === "note" || diagnostic.hint !== undefined) return diagnostic;
    const message = clip(diagnostic.message);
    const source = file === undefined || column === undefined ? "" : (texts.get(file)?.line(line) ?? "");
    const offset = (column ?? 1) - 1;
    const problem = {
      message,
      unknownName: (UNKNOWN_NAME.test(message) && quotedIn(message)) || "",
      token: tokenAt(source, offset + 1),
      before: source.slice(Math.max(offset - NEARBY, 0), offset),
      after: source.slice(offset, offset + NEARBY),
      placed: file !== undefined,
      options: words,
      device,
    };
    for (const hintFor of hints) {
      const hint = hintFor(problem);
      if (hint) return { ...diagnostic, hint: clip(hint) };
    }
    return diagnostic;
  });
}
