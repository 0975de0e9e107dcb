import { badInput } from "@clplay/protocol/errors";

/** Gives a name's text, which is an expression itself. */
export type Scope = (name: string) => string | undefined;

type Term = () => bigint;

const truth = (condition: boolean) => (condition ? 1n : 0n);
const MOST_DEPTH = 64;
const MOST_TOKENS = 10_000;

function divisor(value: bigint): bigint {
  if (value === 0n) throw badInput("it divides by zero");
  return value;
}

function shift(value: bigint): bigint {
  if (value < 0n || value > 63n) throw badInput(`it shifts by ${value}`);
  return value;
}

/** From the loosest binding to the tightest, as in C. Operands are lazy, so `A && B / A` is safe. */
const LEVELS: Record<string, (a: Term, b: Term) => bigint>[] = [
  { "||": (a, b) => truth(a() !== 0n || b() !== 0n) },
  { "&&": (a, b) => truth(a() !== 0n && b() !== 0n) },
  { "|": (a, b) => a() | b() },
  { "^": (a, b) => a() ^ b() },
  { "&": (a, b) => a() & b() },
  { "==": (a, b) => truth(a() === b()), "!=": (a, b) => truth(a() !== b()) },
  {
    "<": (a, b) => truth(a() < b()),
    "<=": (a, b) => truth(a() <= b()),
    ">": (a, b) => truth(a() > b()),
    ">=": (a, b) => truth(a() >= b()),
  },
  { "<<": (a, b) => a() << shift(b()), ">>": (a, b) => a() >> shift(b()) },
  { "+": (a, b) => a() + b(), "-": (a, b) => a() - b() },
  { "*": (a, b) => a() * b(), "/": (a, b) => a() / divisor(b()), "%": (a, b) => a() % divisor(b()) },
];

const PREFIXES = new Map<string, (a: bigint) => bigint>([
  ["+", (a) => a],
  ["-", (a) => -a],
  ["~", (a) => ~a],
  ["!", (a) => truth(a === 0n)],
]);

const FUNCTIONS = new Map<string, (a: bigint, b: bigint) => bigint>([
  ["roundUp", (a, b) => ((a + b - 1n) / divisor(b)) * b],
  ["min", (a, b) => (a - b < 0n ? a : b)],
  ["max", (a, b) => (a - b > 0n ? a : b)],
]);

/** `budget` is shared with the names' own expressions: defines can refer to each other without end. */
function parse(text: string, scope: Scope, budget: { tokens: number }, outerDepth: number): Term {
  const tokens = text.match(/\w+(\.\w*)?|<<|>>|[<>=!]=|&&|\|\||\S/g) ?? [];
  budget.tokens -= tokens.length;
  if (budget.tokens < 0) throw badInput("it is too long");
  let at = 0;
  const unexpected = () =>
    badInput(tokens[at] === undefined ? "it ends too soon" : `"${tokens[at]}" is not expected there`);
  const expect = (token: string) => {
    if (tokens[at] !== token) throw unexpected();
    at++;
  };

  function binary(level: number, depth: number): Term {
    const operators = LEVELS[level];
    if (!operators) return unary(depth);
    let term = binary(level + 1, depth);
    while (Object.hasOwn(operators, tokens[at] ?? "")) {
      const [left, apply, right] = [term, operators[tokens[at++] ?? ""], binary(level + 1, depth)];
      term = () => apply?.(left, right) ?? 0n;
    }
    return term;
  }

  function conditional(depth: number): Term {
    const condition = binary(0, depth);
    if (tokens[at] !== "?") return condition;
    at++;
    const [ifSo, ifNot] = [closedBy(":", depth), conditional(depth + 1)];
    return () => (condition() !== 0n ? ifSo() : ifNot());
  }

  function closedBy(token: string, depth: number): Term {
    const term = conditional(depth + 1);
    expect(token);
    return term;
  }

  function unary(depth: number): Term {
    if (depth > MOST_DEPTH) throw badInput("it is nested too deeply, or a define refers to itself");
    const token = tokens[at] ?? "";
    const digits = /^(0x[\da-f]{1,16}|\d{1,20})[ul]*$/i.exec(token)?.[1];
    if (!digits && !/^([-+!~(]|[A-Za-z_]\w*)$/.test(token)) throw unexpected();
    at++;
    if (digits) return () => BigInt(digits.replace(/^0(?=[0-7]+$)/, "0o"));
    if (token === "(") return closedBy(")", depth);
    const prefix = PREFIXES.get(token);
    if (prefix) {
      const operand = unary(depth + 1);
      return () => prefix(operand());
    }
    const call = tokens[at] === "(" && FUNCTIONS.get(token);
    if (call) {
      at++;
      const [a, b] = [closedBy(",", depth), closedBy(")", depth)];
      return () => call(a(), b());
    }
    const definition = scope(token);
    if (definition === undefined) throw badInput(`${token} is not among the defines`);
    return parse(definition, scope, budget, depth + 1);
  }

  const term = conditional(outerDepth);
  if (at < tokens.length) throw unexpected();
  return term;
}

/** Works out an integer expression as C would. Nothing in it is ever run as code. */
export function evaluate(text: string, scope: Scope): bigint {
  try {
    return parse(text, scope, { tokens: MOST_TOKENS }, 0)();
  } catch (error) {
    throw badInput(`"${text.slice(0, 100)}" is not an integer expression: ${(error as Error).message}`);
  }
}

export const scopeOf = (...tables: (ReadonlyMap<string, string> | Record<string, string | number>)[]): Scope => {
  const names = new Map(tables.flatMap((table) => (table instanceof Map ? [...table] : Object.entries(table))));
  return (name) => names.get(name)?.toString();
};
