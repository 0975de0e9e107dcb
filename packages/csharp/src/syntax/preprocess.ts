import type { Source, Span } from "./node.ts";

/** A directive, or a comment or literal in which a `#` means nothing. */
const ACTIVE =
  /^[^\S\n]*#[^\S\n]*(\w*)(.*)|\/\/.*|\/\*[\s\S]*?\*\/|("{3,})[\s\S]*?\3|@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/gm;
const SKIPPED = /^[^\S\n]*#[^\S\n]*(\w*)(.*)/gm;
const HARMLESS = ["region", "endregion", "pragma", "nullable", "line", "warning"];

interface Conditional {
  directive: Span;
  active: boolean;
  taken: boolean;
  unknownSymbol?: string;
}

/** A condition's value, or the name of a symbol that it depends on and that the file does not settle. */
function evaluate(condition: string, symbols: Map<string, boolean>): boolean | string {
  type Truth = boolean | string;
  const tokens: string[] = condition.match(/[\p{L}\w]+|[=!]=|&&|\|\||\S/gu) ?? [];
  const take = (token: string) => tokens[0] === token && tokens.shift();
  const not = (value: Truth) => (typeof value === "string" ? value : !value);
  const both = (a: Truth, b: Truth) => (a === false || b === false ? false : a === true ? b : a);
  function primary(): Truth {
    const token = tokens.shift() ?? "a missing symbol";
    if (token === "!") return not(primary());
    if (token !== "(") return symbols.get(token) ?? token;
    const value = or();
    take(")");
    return value;
  }
  function equality(): Truth {
    let value = primary();
    while (tokens[0] === "==" || tokens[0] === "!=") {
      const [equal, other] = [tokens.shift() === "==", primary()];
      if (typeof value !== "string") value = typeof other === "string" ? other : (value === other) === equal;
    }
    return value;
  }
  function and(): Truth {
    const value = equality();
    return take("&&") ? both(value, and()) : value;
  }
  function or(): Truth {
    const value = and();
    return take("||") ? not(both(not(value), not(or()))) : value;
  }
  return or();
}

/**
 * Blanks directives and skipped branches, so that they may stand anywhere and every offset stays the same.
 * Of an undecided `#if`, the first branch or all are kept: their members must be seen in order to be refused.
 */
export function preprocess(source: Source, keep: "first" | "all") {
  const { text } = source;
  const symbols = new Map(Object.entries({ true: true, false: false }));
  const open: Conditional[] = [];
  const undecided: Source["undecided"] = [];
  const faults: Span[] = [];
  let code = "";

  function enter(branch: Conditional, condition: string) {
    const value = !branch.taken && evaluate(condition, symbols);
    if (typeof value === "string") branch.unknownSymbol ??= value;
    branch.active = value !== false;
    branch.taken ||= keep === "first" ? branch.active : value === true;
  }

  for (let position = 0; position < text.length; ) {
    const innermost = open.at(-1);
    const active = innermost?.active ?? true;
    const pattern = active ? ACTIVE : SKIPPED;
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    const end = match ? pattern.lastIndex : text.length;
    const keptEnd = !active ? position : match?.[1] === undefined ? end : match.index;
    code += text.slice(position, keptEnd) + text.slice(keptEnd, end).replace(/[^\n]/g, " ");
    position = end;
    if (match?.[1] === undefined) continue;

    const [name, argument] = [match[1], (match[2] ?? "").replace(/\/\/.*/, "").trim()];
    const directive = { source, start: text.indexOf("#", match.index), end };
    if (name === "if") {
      const branch = { directive, active, taken: !active };
      open.push(branch);
      enter(branch, argument);
    } else if (innermost && (name === "elif" || name === "else")) {
      enter(innermost, name === "else" ? "true" : argument);
    } else if (innermost && name === "endif") {
      const symbol = open.pop()?.unknownSymbol;
      if (symbol) undecided.push({ start: innermost.directive.start, end, symbol });
    } else if (active) {
      const certain = open.every(({ unknownSymbol }) => !unknownSymbol);
      if (name === "define" || name === "undef") {
        if (certain) symbols.set(argument, name === "define");
        else symbols.delete(argument);
      } else if (certain && !HARMLESS.includes(name)) faults.push(directive);
    }
  }
  return { code, undecided, fault: faults[0] ?? open[0]?.directive };
}
