import { type Builtin, builtins } from "@clplay/source/builtins";
import type { languages } from "monaco-editor/editor";

/** Attributes are listed as qualifiers, but are no reserved words. */
const namesOf = (...kinds: Builtin["kind"][]) =>
  [...builtins.values()]
    .filter(({ kind, signature }) => kinds.includes(kind) && !(kind === "qualifier" && signature))
    .map(({ name }) => name);

export const grammar: languages.IMonarchLanguage = {
  keywords: namesOf("keyword", "qualifier"),
  types: namesOf("type"),
  functions: namesOf("function"),
  constants: namesOf("constant"),
  tokenizer: {
    root: [
      [/^(\s*#\s*include\s*)(<[^>]*>)/, ["keyword.directive", "string"]],
      [/^\s*#\s*\w+/, "keyword.directive"],
      [
        /[A-Za-z_]\w*/,
        {
          cases: {
            "@keywords": "keyword",
            "@types": "type",
            "@functions": "builtin",
            "@constants": "constant",
            "@default": "identifier",
          },
        },
      ],
      [/\/\/.*/, "comment"],
      [/\/\*/, "comment", "@comment"],
      [/\.?\d([eEpP][-+]|[\w.])*/, "number"],
      [/"([^"\\]|\\.)*"?|'([^'\\]|\\.)*'?/, "string"],
      [/[{}()[\]]/, "@brackets"],
    ],
    comment: [
      [/[^*]+/, "comment"],
      [/\*\//, "comment", "@pop"],
      [/\*/, "comment"],
    ],
  },
};

const BRACKETS: languages.CharacterPair[] = [
  ["{", "}"],
  ["[", "]"],
  ["(", ")"],
];

export const configuration: languages.LanguageConfiguration = {
  comments: { lineComment: "//", blockComment: ["/*", "*/"] },
  brackets: BRACKETS,
  autoClosingPairs: [
    ...BRACKETS.map(([open, close]) => ({ open, close })),
    { open: '"', close: '"', notIn: ["string", "comment"] },
  ],
};
