const SYMBOL =
  "([pnµμumcdhkMG]?(m|g|s|l|L|A|K|V|W|J|N|Hz|Pa|Ω|[oO]hm|mol|rad|bar|eV|Wh|B|bit)|°[CF]?|deg[CF]?|[%‰Ch]|sec|min|px|rpm|ppm|dB|ft|lb|psi)";
const POWER = String.raw`${SYMBOL}(\^?-?\d|[²³])?`;
const UNITS = `${POWER}([/*·]${POWER})*`;
/** Round brackets may also hold a missing value, as in `(null)`. */
const UNIT = new RegExp(String.raw`^(${UNITS}|\(${UNITS}\)|\[\D.*\])$`);
/** Digits in square brackets are an index. */
const UNIT_AFTER_NAME = new RegExp(String.raw`(?<=\w)( ?\(.*\)| ?\[(?!\d+\]).*\]|( in | ?/ ?| )${UNITS})$`);

export const isUnit = (cell: string) => UNIT.test(cell.trim());

export const withoutUnit = (name: string) => name.replace(UNIT_AFTER_NAME, "");

/** The words of a comment such as `# y,x` or `# columns: y [m] x [m]`. */
export const namesInComment = (comment: string): string[] =>
  comment.replace(/^.*:|\(.*?\)|\[(?!\d+\]).*?\]/g, "").match(/[^\s#,;|"]+/g) ?? [];
