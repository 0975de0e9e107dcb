import { tokenize } from "../lexer/index.ts";
import { noUsage, type Usage } from "./usage.ts";

/** The words of a function's body, or of the whole source where a macro makes its name. */
function wordsOf(kernel: string, source: string): string[] {
  const words = [...tokenize(source)].map(({ text }) => text);
  for (let at = words.indexOf(kernel); at >= 0; at = words.indexOf(kernel, at + 1)) {
    const open = words.indexOf("{", at);
    if (words[at + 1] !== "(" || open < 0 || words.slice(at, open).includes(";")) continue;
    let end = open + 1;
    for (let depth = 1; depth > 0 && end < words.length; end++)
      depth += Number(words[end] === "{") - Number(words[end] === "}");
    return words.slice(open, end);
  }
  return words;
}

/** The little that a kernel's own words tell, for where there is no tree. */
export function usageInText(kernel: string, source: string): Usage {
  const usage = noUsage();
  const words = wordsOf(kernel, source);
  for (const [at, word] of words.entries()) {
    const argument = words[at + 2] ?? "";
    if (/^get_(global|local|group)_id$/.test(word) && /^[012]$/.test(argument))
      usage.dimensions = Math.max(usage.dimensions, Number(argument) + 1);
    usage.usesGroups ||= /^(get_(local|group)_id|barrier|(__)?local)$/.test(word);
    if (word === "enqueue_kernel") usage.enqueues = true;
    const pixel = /^(?:read|write)_image(ui|i|f|h)$/.exec(word)?.[1];
    if (pixel) usage.pixels[argument] = pixel;
  }
  return usage;
}
