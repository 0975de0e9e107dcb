import { monaco } from "./monaco.ts";

export const MACHINE_CODE = "machine-code";

/** One grammar for all: assembly, PTX, SASS, LLVM IR and SPIR-V agree on what a mnemonic, a register and a number look like. */
monaco.languages.register({ id: MACHINE_CODE });
monaco.languages.setMonarchTokensProvider(MACHINE_CODE, {
  tokenizer: {
    root: [
      [/^\s*;.*|\/\/.*|\s; .*/, "comment"],
      [/^\S+:$/, "builtin"],
      [/^(\s*)(%\S+)( = )((?:tail )?\w+)/, ["", "type", "", "keyword"]],
      [/^(\s+)((?:\(\S+\) |@\S+ )?)([\w.]+)/, ["", "type", "keyword"]],
      [/"[^"]*"/, "string"],
      [
        /%[\w.$]+|\b(?:U?[RP]\d+|RZ|PT|[rsva]\d+[dwb]?|[sva]\[\d+:\d+\]|[xyz]mm\d+|[re]?(?:[a-d]x|[sd]i|[sbi]p))(?!\w)/,
        "type",
      ],
      [/(?:0[xfd][\dA-Fa-f]+|\d+(?:\.\d+(?:e[+-]?\d+)?)?)\b/, "number"],
      [/[@$.][\w.$]+/, "builtin"],
      [/\w+/, ""],
    ],
  },
});
