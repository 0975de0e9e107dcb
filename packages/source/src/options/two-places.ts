// A document can set a macro in its table of defines and with -D in its options, and then the table wins.
import type { ClDocument } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { type BuildOptions, formatOptions, parseOptions } from "./parse.ts";

type Places = Pick<ClDocument, "options" | "defines">;

/** Half-typed options define nothing. The build says what is wrong with them. */
function parsed(text = ""): BuildOptions {
  try {
    return parseOptions(text);
  } catch {
    return parseOptions("");
  }
}

export interface Overridden {
  name: string;
  /** In the options, and in the table. */
  given: string;
  used: string;
}

/** The -D options that have no effect. */
export const overriddenIn = ({ options, defines }: Places): Overridden[] =>
  [...parsed(options).defines].flatMap(([name, given]) => {
    const used = String(entryOf(defines, name) ?? given);
    return used === given ? [] : { name, given, used };
  });

/** For an edit of the options: the table follows each -D that is new or changed. */
export function withOptions(before: Places, options: string): Places {
  const old = parsed(before.options).defines;
  const changed = overriddenIn({ ...before, options }).filter(({ name, given }) => old.get(name) !== given);
  const values = Object.fromEntries(changed.map(({ name, given }) => [name, given]));
  return { options, defines: changed.length > 0 ? { ...before.defines, ...values } : before.defines };
}

/** Sets macros in the table, and takes their -D out of the options. */
export function withDefines(before: Places, values: Record<string, string>): Places {
  const options = parsed(before.options);
  const kept = [...options.defines].filter(([name]) => !Object.hasOwn(values, name));
  return {
    defines: { ...before.defines, ...values },
    ...(kept.length < options.defines.size && { options: formatOptions({ ...options, defines: new Map(kept) }) }),
  };
}
