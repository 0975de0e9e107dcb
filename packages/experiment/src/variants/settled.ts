import type { Argument, Size } from "@clplay/protocol";
import { evaluate, namesIn, type Scope } from "../expression/index.ts";

const NO_NAMES: Scope = () => undefined;

/** A size that means the same in another program: its defines are worked out, but for those that `kept` has. */
export function settled(size: Size, scope: Scope, kept = NO_NAMES): Size {
  if (typeof size === "number") return size;
  const text = size.replace(/\b[A-Za-z_]\w*/g, (name) =>
    scope(name) === undefined || kept(name) !== undefined ? name : `(${evaluate(name, scope)})`,
  );
  if ([...namesIn(text, NO_NAMES)].some((name) => !["roundUp", "min", "max"].includes(name))) return text;
  const value = Number(evaluate(text, NO_NAMES));
  return Number.isSafeInteger(value) ? value : text;
}

/** Of all that an argument has, only its local memory belongs to the launch and not to the inputs. */
export function settledArgument({ expr, offset, localBytes, ...rest }: Argument, scope: Scope, kept?: Scope): Argument {
  const value = expr === undefined ? undefined : settled(expr, scope);
  return {
    ...rest,
    ...(typeof value === "number" ? { value } : value && { expr: value }),
    ...(offset !== undefined && { offset: settled(offset, scope) }),
    ...(localBytes !== undefined && { localBytes: settled(localBytes, scope, kept) }),
  };
}
