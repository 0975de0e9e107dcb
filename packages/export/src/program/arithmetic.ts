import { evaluate, namesIn, type Scope } from "@clplay/experiment/expression";

const OPERAND = /^\w/;
const ARITHMETIC = /^(\w+|[-+*/%()])$/;

const tokensOf = (text: string): string[] => text.match(/\w+|\S/g) ?? [];

/** Whether an expression names `step`, itself or through a define. */
export const usesStep = (text: string, scope: Scope) => namesIn(text, scope).has("step");

/** The tokens with every operand but `step` worked out, or nothing if there is more than arithmetic. */
function expanded(text: string, scope: Scope): (string | bigint)[] | undefined {
  const tokens = tokensOf(text);
  const result: (string | bigint)[] = [];
  for (const [at, token] of tokens.entries()) {
    if (!ARITHMETIC.test(token) || (OPERAND.test(token) && tokens[at + 1] === "(")) return undefined;
    if (token === "step" || !OPERAND.test(token)) result.push(token);
    else if (!usesStep(token, scope)) result.push(evaluate(token, scope));
    else {
      const inner = expanded(scope(token) ?? "", scope);
      if (!inner) return undefined;
      result.push("(", ...inner, ")");
    }
  }
  return result;
}

/** No part of the expression is larger than this: every sign is taken as plus, and every division as a product. */
function bound(tokens: (string | bigint)[], steps: number): bigint {
  const worst = tokens.map((token) =>
    typeof token === "bigint" ? `(${token < 0n ? -token : token} + 1)` : token.replace("-", "+").replace(/[/%]/, "*"),
  );
  return evaluate(worst.join(" "), () => String(steps));
}

export interface Arithmetic {
  tokens: (string | bigint)[];
  /** No part of it is larger. */
  largest: bigint;
}

/** An argument's expression, where it is plain arithmetic that stays within 64 bits: clplay's integers have no end. */
export function arithmeticOf(text: string, scope: Scope, steps: number): Arithmetic | undefined {
  const tokens = expanded(text, scope);
  if (
    !tokens ||
    tokens.length > 200 ||
    tokens.some((token) => typeof token === "bigint" && token * token >= 2n ** 126n)
  )
    return undefined;
  const largest = bound(tokens, steps);
  return largest < 2n ** 63n ? { tokens, largest } : undefined;
}

export const spaced = (tokens: string[]) => tokens.join(" ").replaceAll("( ", "(").replaceAll(" )", ")");
