import type { Span } from "../syntax/node.ts";
import { quote, refuse } from "../syntax/refusal.ts";
import { converts } from "../values/convert.ts";
import { type Type, widens } from "../values/types.ts";
import type { Offered } from "./arguments.ts";
import type { Parameter } from "./signatures.ts";

interface Candidate {
  parameters: Parameter[];
}

export interface Match<Chosen> {
  chosen: Chosen;
  /** The parameter of each argument, in the order written. */
  targets: (Parameter & { type: Type })[];
}

function accepts({ type, modifier }: Parameter, { at, value }: Offered): boolean {
  if (!type || (at.modifier !== modifier && !(modifier === "in" && !at.modifier))) return false;
  if (!value) return true;
  return modifier && modifier !== "in" ? value.type.inner === type : converts(value, type);
}

function match<Chosen extends Candidate>(chosen: Chosen, args: Offered[]): Match<Chosen>[] {
  const { parameters } = chosen;
  const targets = args.map(({ at }, index) =>
    at.name ? parameters.find(({ name }) => name === at.name) : parameters[index],
  );
  const fits = args.every((argument, index) => targets[index] && accepts(targets[index], argument));
  const isComplete = parameters.every((parameter) => parameter.fallback || targets.includes(parameter));
  const isValid = fits && isComplete && new Set(targets).size === targets.length;
  return isValid ? [{ chosen, targets: targets as Match<Chosen>["targets"] }] : [];
}

function isBetterTarget(source: Type | undefined, a: Type, b: Type): boolean {
  if (a === b || source === b) return false;
  if (source === a || widens(a, b)) return true;
  return !widens(b, a) && a.kind === "integer" && b.kind === "integer" && a.signed && !b.signed;
}

function isBetter(a: Match<Candidate>, b: Match<Candidate>, args: Offered[]): boolean {
  const wins = (x: Match<Candidate>, y: Match<Candidate>) =>
    x.targets.some(({ type }, at) => isBetterTarget(args[at]?.value?.type, type, y.targets[at]?.type ?? type));
  if (wins(b, a)) return false;
  const needsDefaults = ({ chosen }: Match<Candidate>) => chosen.parameters.length > args.length;
  return wins(a, b) || (!needsDefaults(a) && needsDefaults(b));
}

/** C#'s overload resolution among the methods of one class. */
export function bestOverload<Chosen extends Candidate>(candidates: Chosen[], args: Offered[], at: Span) {
  const matches = candidates.flatMap((candidate) => match(candidate, args));
  const best = matches.find((a) => matches.every((b) => a === b || isBetter(a, b, args)));
  if (matches.length > 0 && !best) refuse(at, `The call ${quote(at)} fits several overloads equally well`);
  return best;
}

export function noOverload(name: string, args: Offered[], at: Span): never {
  const types = args.map(({ at: { modifier }, value }) =>
    modifier ? `${modifier} ${value?.type.inner?.name ?? "var"}` : value?.type.name,
  );
  refuse(at, `No overload of \`${name}\` that can be translated takes (${types.join(", ")})`);
}
