const LONGEST_TOKEN = 256;

const TOKEN = new RegExp(
  `^(?:${[
    /\.?\d(?:[eEpP][+-]|[\w.])*/,
    /[\p{ID_Continue}$]+/u,
    /"(?:\\.|[^"\\])*"?/,
    /'(?:\\.|[^'\\])*'?/,
    /<[\w./-]+>/,
    /<<=?|>>=?|->|\+\+|--|&&|\|\||##|[-+*/%&|^<>=!]=|[\s\S]/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "u",
);

/** The token that starts at a column; empty at the end of the line. */
export const tokenAt = (line: string, column: number) =>
  TOKEN.exec(line.slice(column - 1, column - 1 + LONGEST_TOKEN))?.[0] ?? "";

/** The first name that a compiler's message quotes. */
export const quotedIn = (message: string) => /['"]([^'"]{1,256})['"]/.exec(message)?.[1];
