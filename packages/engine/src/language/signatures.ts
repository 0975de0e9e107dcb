import type { ResultOf } from "@clplay/protocol";
import { builtins } from "@clplay/source/builtins";
import type { SignatureHelp, SignatureInformation } from "vscode-languageserver-types";
import { asWritten } from "./answers.ts";

type Signature = ResultOf<"signature">["signatures"][number];

function signatureOf(start: string, texts: string[], end: string): Signature {
  let at = start.length;
  const parameters = texts.map(({ length }): [number, number] => {
    const from = at;
    at += length + ", ".length;
    return [from, from + length];
  });
  return { label: start + texts.join(", ") + end, parameters };
}

function fromClangd({ label, parameters = [] }: SignatureInformation): Signature {
  const spans = parameters.flatMap(({ label }) => (typeof label === "string" ? [] : [label]));
  return signatureOf(
    asWritten(label.slice(0, spans[0]?.[0])),
    spans.map((span) => asWritten(label.slice(...span))),
    asWritten(label.slice(spans.at(-1)?.[1] ?? label.length)),
  );
}

/** Clang's overloads of a built-in have no parameter names, and ours has. */
function namedSignature({ label, parameters }: Signature): Signature[] {
  const name = /\w+(?=\()/.exec(label)?.[0] ?? "";
  const lastWords = parameters.flatMap((span) => /(?<=[\s*])\w+$/.exec(label.slice(...span))?.[0] ?? []);
  // The user's own function of that name.
  if (name !== "printf" && lastWords.some((word) => !builtins.has(word))) return [];
  const [, start, list] = /^([^(]*\()([^()]*)\)$/.exec(builtins.get(name)?.signature ?? "") ?? [];
  return start && list ? [signatureOf(start, list.split(", "), ")")] : [];
}

export function signaturesOf(help: SignatureHelp | null): ResultOf<"signature"> {
  const activeParameter = help?.activeParameter ?? 0;
  const overloads = (help?.signatures ?? []).map(fromClangd);
  const named = overloads.slice(0, 1).flatMap(namedSignature);
  const signatures = [...named.filter(({ parameters }) => activeParameter < parameters.length), ...overloads];
  // clangd puts the best fit first.
  return { signatures, activeSignature: 0, activeParameter };
}
