import { type Token, tokenize } from "../lexer/index.ts";

interface Definition {
  name?: string;
  tokens: Token[];
}

const isKernelWord = ({ text }: Token) => text === "kernel" || text === "__kernel";

/** The kernels that are written out in plain sight. There are none where the braces do not pair, as `#if` can make them. */
function kernelsIn(tokens: Token[]): Definition[] {
  const found: Definition[] = [];
  let [depth, start] = [0, 0];
  for (const [at, { text }] of tokens.entries()) {
    if (text === "{") depth++;
    if (text === "}" && --depth < 0) return [];
    if (depth > 0 || (text !== "}" && text !== ";")) continue;
    const own = tokens.slice(start, at + 1);
    start = at + 1;
    const first = own[0];
    const nameAt = own.findIndex((token) => token.text === "void") + 1;
    const isPlain = first && (isKernelWord(first) || first.text === "__attribute__") && own[nameAt + 1]?.text === "(";
    if (text === "}" && isPlain && own.slice(0, nameAt).some(isKernelWord))
      found.push({ name: own[nameAt]?.text, tokens: own });
  }
  return depth === 0 ? found : [];
}

/**
 * The source with blanks in place of the kernels that are not wanted and that nothing else names. Directives stay, and
 * so do all lines and columns. An empty name means the first kernel.
 */
export function withOneKernel(source: string, wanted: string, otherTexts: string[]): string {
  const all = [...tokenize(source)];
  const kernels = kernelsIn(all.filter(({ inDirective }) => !inDirective));
  const uses = new Map<string | undefined, number>();
  for (const tokens of [all, ...otherTexts.map(tokenize)])
    for (const { text } of tokens) uses.set(text, (uses.get(text) ?? 0) + 1);
  const kept = wanted || kernels[0]?.name;
  const dropped = kernels.filter(({ name }) => name !== kept && uses.get(name) === 1);
  const ranges = dropped.flatMap(({ tokens }) => tokens.map(({ start, end }) => ({ start, end })));
  // `#pragma unroll` is an error where no loop follows it.
  for (const { tokens } of dropped) {
    const from = tokens[0]?.start ?? 0;
    for (const { index, 0: pragma } of source
      .slice(from, tokens.at(-1)?.end)
      .matchAll(/^[ \t]*#[ \t]*pragma[ \t]+(no)?unroll.*/gm))
      ranges.push({ start: from + index, end: from + index + pragma.length });
  }
  let [text, copiedTo] = ["", 0];
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    text += source.slice(copiedTo, start) + source.slice(start, end).replace(/[^\r\n]/g, " ");
    copiedTo = end;
  }
  return text + source.slice(copiedTo);
}
