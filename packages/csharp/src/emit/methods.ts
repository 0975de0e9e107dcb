import type { Member } from "../model/declarations.ts";
import { append, type Definition } from "../model/folder.ts";
import { type Span, textOf } from "../syntax/node.ts";
import { required } from "../syntax/refusal.ts";
import type { Offered } from "./arguments.ts";
import type { Program } from "./context.ts";
import { bestOverload, noOverload } from "./overloads.ts";
import {
  type DeclaredParameter,
  haveSameSignature,
  openEnded,
  overrides,
  parametersOf,
  requireClosed,
} from "./signatures.ts";
import { resolveType, typeNameOf } from "./type-names.ts";

interface Candidate {
  member: Member;
  parameters: DeclaredParameter[];
}

/** C# tries class after class, from the most derived. An override counts for the class that it overrides. */
function byClass(methods: Member[], program: Program): Candidate[][] {
  const { folder } = program;
  const classes = new Map<Definition, Candidate[]>();
  const [first] = methods;
  const lineage = first ? folder.lineage(folder.definitionOf(first.part)) : [];
  for (const [index, method] of methods.entries()) {
    const isAlike = (other: Member) => haveSameSignature(method, other, program);
    if (overrides(method) && methods.slice(index + 1).some(isAlike)) continue;
    // Its names and defaults are those of the nearest override.
    const member = methods.slice(0, index).find((other) => overrides(other) && isAlike(other)) ?? method;
    const owner = folder.definitionOf(method.part);
    // Classes that `using static` opens compete as one.
    const group = lineage.includes(owner) ? owner : (lineage[0] ?? owner);
    append(classes, group, { member, parameters: parametersOf(member.node, member.part, program) });
  }
  return [...classes.values()];
}

/** Whether an overload that has no translation might be the one that C# takes. */
const mightAccept = ({ member, parameters }: Candidate, args: Offered[]) =>
  !!openEnded(member.node) ||
  (parameters.length >= args.length &&
    parameters.some(({ node, type }) => !type && !/^string\b/.test(textOf(required(node, "type")))));

export function chooseMethod(methods: Member[], args: Offered[], program: Program, at: Span) {
  for (const candidates of byClass(methods, program)) {
    const match = bestOverload(
      candidates.filter(({ member }) => !openEnded(member.node)),
      args,
      at,
    );
    const isExact = match?.targets.every(({ type, modifier }, index) => modifier || args[index]?.value?.type === type);
    // A number converts to no class, so only a few of the other types can beat an overload that fits.
    const rivals = candidates.filter(
      ({ member, parameters }) =>
        !match || openEnded(member.node) || parameters.some(({ node }) => /\b(decimal|nu?int)\b|\?/.test(textOf(node))),
    );
    const rival = isExact ? undefined : rivals.find((candidate) => mightAccept(candidate, args));
    if (rival) {
      requireClosed(rival.member.node);
      for (const { node } of rival.parameters)
        resolveType(typeNameOf(required(node, "type")), { ...rival.member, program });
    }
    if (match) return match;
  }
  noOverload(methods[0]?.name ?? "", args, at);
}
