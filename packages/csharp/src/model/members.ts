import { requireDecided } from "../syntax/refusal.ts";
import type { Member, Part } from "./declarations.ts";
import type { Definition, Folder } from "./folder.ts";

type Filter = (member: Member) => boolean;

export const isMethod: Filter = ({ kind }) => kind === "method";
export const isData: Filter = ({ kind }) => kind !== "method";

export const isPrivate: Filter = ({ kind, modifiers }) =>
  kind !== "enumerator" && !modifiers.some((modifier) => ["public", "protected", "internal"].includes(modifier));

function enclosing(folder: Folder, part: Part | undefined): Definition[] {
  return part ? [folder.definitionOf(part), ...enclosing(folder, part.outer)] : [];
}

/** The members of one name that code in `from` can see in these classes, in their order. */
export function membersIn(folder: Folder, classes: Definition[], name: string, from: Part, wanted: Filter): Member[] {
  const around = enclosing(folder, from);
  return classes.flatMap((owner) =>
    (owner.members.get(name) ?? []).filter(
      (member) => wanted(member) && (!isPrivate(member) || around.includes(owner)),
    ),
  );
}

/** What a name with no qualifier means, locals apart. */
export function membersInScope(folder: Folder, name: string, from: Part, wanted: Filter): Member[] {
  for (const definition of enclosing(folder, from)) {
    const members = membersIn(folder, folder.lineage(definition), name, from, wanted);
    if (members.length > 0) return members;
  }
  return folder.staticImports(from).flatMap(({ using, type }) => {
    const members = typeof type === "string" ? [] : membersIn(folder, folder.lineage(type), name, from, wanted);
    if (members.length > 0) requireDecided(using.node);
    return members;
  });
}

/** The symbol class shares its members with every kernel, derived from it or not. */
export function sharedSymbols(folder: Folder, name: string, wanted: Filter): Member[] {
  const owners = folder.symbolClasses.filter(({ first }) => first.node.type !== "enum_declaration");
  return owners.flatMap((owner) => membersIn(folder, folder.lineage(owner), name, owner.first, wanted));
}
