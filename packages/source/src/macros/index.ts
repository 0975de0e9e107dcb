import { SourceText } from "../diagnostics/places/source-text.ts";
import { type Directive, directivesIn, nestingOf, tokenize } from "../lexer/index.ts";

/** What one text does with a macro that is defined before it, as far as that shows without preprocessing. */
export interface MacroUse {
  /** `maybe` is within a condition or another macro. `tested` only asks whether it is defined. */
  read: "never" | "tested" | "maybe" | "surely";
  /** The values that it gets where it is not defined. */
  defaults: string[];
  /** The directives that replace it, if the preprocessor reaches them. */
  overrides: { start: number; line: number }[];
}

const CERTAINTY: MacroUse["read"][] = ["never", "tested", "maybe", "surely"];

export const surest = (reads: MacroUse["read"][]) => CERTAINTY.findLast((read) => reads.includes(read)) ?? "never";

/** What a condition's first branch says of a macro, if it asks only whether that is defined. */
function stateUnder({ name, operands }: Directive, macro: string): "defined" | "undefined" | undefined {
  const words = operands.map(({ text }) => text).filter((text) => text !== "(" && text !== ")");
  const asked = [name, ...words].join(" ").replace(/^el/, "");
  if (asked === `ifdef ${macro}` || asked === `if defined ${macro}`) return "defined";
  return asked === `ifndef ${macro}` || asked === `if ! defined ${macro}` ? "undefined" : undefined;
}

/** A function-like macro's name without its parameters. */
export const bareName = (name: string) => name.replace(/\(.*/, "");

export function macroUseIn(text: string, defineName: string): MacroUse {
  const macro = bareName(defineName);
  const use: MacroUse = { read: "never", defaults: [], overrides: [] };
  const mentions = Array.from(mentionsOf(macro, text));
  if (mentions.length === 0) return use;
  const source = new SourceText(text);
  /** Each open condition. In a branch after one that has the macro defined, it is undefined. */
  const open: { state?: "defined" | "undefined"; wasDefined?: boolean }[] = [];
  const read = (how: MacroUse["read"]) => {
    use.read = surest([use.read, how]);
  };
  const override = ({ start }: Directive) => use.overrides.push({ start, line: source.placeOf(start).line });
  /** An `#undef` that only tidies up after the last use overrides nothing. */
  let undefining: Directive | undefined;
  let passed = 0;
  const passTo = (end: number, how: MacroUse["read"], isInclude = false) => {
    const from = passed;
    while ((mentions[passed] ?? Infinity) < end) passed++;
    if (passed > from) read(how);
    if (!undefining || (passed === from && !isInclude)) return;
    override(undefining);
    undefining = undefined;
  };
  const inCode = () => (open.length === 0 ? "surely" : "maybe");

  for (const directive of directivesIn(text)) {
    const { name, operands, start, end } = directive;
    const [first, ...value] = operands;
    const isSubject = first?.text === macro && (name === "define" || name === "undef");
    const state = stateUnder(directive, macro);
    passTo(start, inCode());
    const isEvaluated = name === "if" && !operands.some((token) => token.text === "defined");
    passTo(end, isSubject ? "never" : state ? "tested" : isEvaluated ? inCode() : "maybe", name === "include");
    if (isSubject && name === "undef") undefining = directive;
    else if (isSubject && open.some((branch) => branch.state === "undefined"))
      use.defaults.push(value.map((token) => token.text).join(" "));
    else if (isSubject) override(directive);
    const last = name.startsWith("el") || nestingOf(directive) < 0 ? open.pop() : undefined;
    const wasDefined = last?.wasDefined || last?.state === "defined";
    if (name.startsWith("el") || nestingOf(directive) > 0)
      open.push({ state: wasDefined ? "undefined" : state, wasDefined });
  }
  passTo(Infinity, inCode());
  return use;
}

function* mentionsOf(macro: string, text: string): Generator<number> {
  for (const token of tokenize(text)) if (token.kind === "name" && token.text === macro) yield token.start;
}
