import { badInput } from "@clplay/protocol/errors";

/** Gives a name's text, which is an expression itself. */
export type Scope = (name: string) => string | undefined;

export type Term = () => bigint;

export interface Reading {
  scope: Scope;
  /** Names whose values change from one evaluation to the next. They go before the scope's. */
  variables?: ReadonlyMap<string, Term>;
  /** As in Python, `2 <= A <= 4` is a range, and `and`, `or` and `not` are operators. Never within a name's own text. */
  isConstraint?: boolean;
  /** Is told of each division that has a remainder. */
  onCut?(): void;
}

const truth = (condition: boolean) => (condition ? 1n : 0n);
const MOST_DEPTH = 64;
const MOST_TOKENS = 10_000;
const WORDS = new Map(Object.entries({ and: "&&", or: "||" }));

function divisor(value: bigint): bigint {
  if (value === 0n) throw badInput("it divides by zero");
  return value;
}

function quotient(a: bigint, b: bigint, onCut?: () => void): bigint {
  if (onCut && a % b !== 0n) onCut();
  return a / b;
}

function shift(value: bigint): bigint {
  if (value < 0n || value > 63n) throw badInput(`it shifts by ${value}`);
  return value;
}

/** From the loosest binding to the tightest, as in C. Operands are lazy, so `A && B / A` is safe. */
const LEVELS: Record<string, (a: Term, b: Term, onCut?: () => void) => bigint>[] = [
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
  {
    "*": (a, b) => a() * b(),
    "/": (a, b, onCut) => quotient(a(), divisor(b()), onCut),
    "%": (a, b) => a() % divisor(b()),
  },
];

const levelOf = (operator: string) => LEVELS.findIndex((operators) => Object.hasOwn(operators, operator));
const [AND, EQUALITY, ORDER] = ["&&", "==", "<"].map(levelOf);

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

export const tokensOf = (text: string): string[] => text.match(/\w+(\.\w*)?|<<|>>|[<>=!]=|&&|\|\||\S/g) ?? [];

/** `budget` is shared with the names' own expressions: defines can refer to each other without end. */
export function parse(text: string, reading: Reading, budget = { tokens: MOST_TOKENS }, outerDepth = 0): Term {
  const { scope, variables, isConstraint, onCut } = reading;
  const tokens = tokensOf(text).map((token) => (isConstraint && WORDS.get(token)) || token);
  /** Comparisons of order that stand in no brackets. */
  const bare = new Set<Term>();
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
    const operand = () => (level === AND ? negation(depth) : binary(level + 1, depth));
    const isChain = isConstraint && (level === EQUALITY || level === ORDER);
    let term = operand();
    let last: Term | undefined;
    while (Object.hasOwn(operators, tokens[at] ?? "")) {
      const [left, middle, apply, right] = [term, last, operators[tokens[at++] ?? ""], operand()];
      if (level === EQUALITY && (bare.has(left) || bare.has(right)))
        throw badInput("C and Python read a chain of both < and == differently, so it needs brackets");
      term = middle
        ? () => (left() === 0n ? 0n : (apply?.(middle, right) ?? 0n))
        : () => apply?.(left, right, onCut) ?? 0n;
      if (isChain) last = right;
      if (isChain && level === ORDER) bare.add(term);
    }
    return term;
  }

  /** Unlike `!`, Python's `not` takes a whole comparison. */
  function negation(depth: number): Term {
    if (!isConstraint || tokens[at] !== "not" || depth > MOST_DEPTH) return binary(levelOf("|"), depth);
    at++;
    const operand = negation(depth + 1);
    return () => truth(operand() === 0n);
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
    bare.delete(term);
    return term;
  }

  function unary(depth: number): Term {
    if (depth > MOST_DEPTH) throw badInput("it is nested too deeply, or a define refers to itself");
    const token = tokens[at] ?? "";
    const digits = /^(0x[\da-f]{1,16}|\d{1,20})[ul]*$/i.exec(token)?.[1];
    if (!digits && !/^([-+!~(]|[A-Za-z_]\w*)$/.test(token)) throw unexpected();
    at++;
    if (digits) {
      const value = BigInt(digits.replace(/^0(?=[0-7]+$)/, "0o"));
      return () => value;
    }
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
    const variable = variables?.get(token);
    if (variable) return variable;
    const definition = scope(token);
    if (definition === undefined) throw badInput(`${token} is not among the defines`);
    return parse(definition, { scope, variables, onCut }, budget, depth + 1);
  }

  const term = conditional(outerDepth);
  if (at < tokens.length) throw unexpected();
  return term;
}
