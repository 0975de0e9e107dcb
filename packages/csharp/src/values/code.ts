import { OPERATOR_LEVELS } from "../syntax/expression.ts";

/** An OpenCL C expression, and how tightly it holds together. */
export interface Code {
  text: string;
  level: number;
}

/** The binary operators lie between `conditional` and `unary`. */
export const LEVEL = { assignment: -1, conditional: 0, unary: 20, primary: 21 };

const levelOf = (operator: string) => OPERATOR_LEVELS.get(operator) ?? LEVEL.assignment;

export const primary = (text: string): Code => ({ text, level: LEVEL.primary });

export const atLeast = ({ text, level }: Code, wanted: number) => (level < wanted ? `(${text})` : text);

export const grouped = (code: Code) => primary(atLeast(code, LEVEL.primary));

export function prefixed(operator: string, operand: Code): Code {
  const wouldMerge = /^[-+]$/.test(operator) && operand.text.startsWith(operator);
  return { text: operator + atLeast(operand, wouldMerge ? LEVEL.primary : LEVEL.unary), level: LEVEL.unary };
}

export const castTo = ({ cl }: { cl: string }, operand: Code) => prefixed(`(${cl})`, operand);

export const called = (name: string, args: Code[]) => primary(`${name}(${args.map(({ text }) => text).join(", ")})`);

export const assigned = (target: Code, operator: string, value: Code): Code => ({
  text: `${target.text} ${operator}= ${value.text}`,
  level: LEVEL.assignment,
});

/** Adds the parentheses that C needs, and those that its compilers warn about. */
export function infix(left: Code, operator: string, right: Code): Code {
  const level = levelOf(operator);
  const isBitwise = /^([&|^]|<<|>>)$/.test(operator);
  const isComparison = /^([<>]=?|[=!]=)$/.test(operator);
  const side = (code: Code, isLeft: boolean) => {
    if (code.level === level && isLeft && !isComparison) return code.text;
    if (isLeft && (isBitwise || isComparison) && code.text.startsWith("!")) return `(${code.text})`;
    if (isBitwise) return atLeast(code, LEVEL.unary);
    if (isComparison) return atLeast(code, levelOf("+"));
    return atLeast(code, operator === "||" ? levelOf("==") : level + 1);
  };
  return { text: `${side(left, true)} ${operator} ${side(right, false)}`, level };
}

export function chosen(condition: Code, whenTrue: Code, whenFalse: Code): Code {
  const isBitwise = condition.level >= levelOf("|") && condition.level <= levelOf("&");
  const test = atLeast(condition, isBitwise ? LEVEL.unary : levelOf("||"));
  const text = `${test} ? ${atLeast(whenTrue, levelOf("||"))} : ${atLeast(whenFalse, LEVEL.conditional)}`;
  return { text, level: LEVEL.conditional };
}
