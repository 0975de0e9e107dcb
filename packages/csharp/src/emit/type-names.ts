import type { Part } from "../model/declarations.ts";
import type { Definition } from "../model/folder.ts";
import type { TypeName } from "../syntax/expression.ts";
import { childOfType, type SyntaxNode, spellingOf } from "../syntax/node.ts";
import { refuse, unsupported } from "../syntax/refusal.ts";
import { arrayOf, INT, primitive, type Type, VOID } from "../values/types.ts";
import type { Program } from "./context.ts";

const HINTS: [spelling: RegExp, hint: string][] = [
  [/\[,|\]\[/, "Use one flat array, and compute the index."],
  [/^[dD]ecimal/, "Use double or float."],
  [/./, "Kernels use numbers, bools, enums and flat arrays of them."],
];

export const typeNameOf = (node: SyntaxNode): TypeName => ({ ...node, spelling: spellingOf(node) });

export function enumType(definition: Definition, program: Program): Type {
  const { first } = definition;
  const base = childOfType(first.node, "base_list")?.children[1];
  const inner = base ? primitive(spellingOf(base).replace(/^System\./, "")) : INT;
  if (inner?.kind !== "integer") refuse(base ?? first.node, "An enum's values must be integers");
  const type = program.enums.get(definition) ?? { ...inner, kind: "enum", name: first.name, inner };
  program.enums.set(definition, type);
  return type;
}

export function findValueType(spelling: string, part: Part, program: Program): Type | undefined {
  if (spelling.endsWith("[]")) {
    const inner = findValueType(spelling.slice(0, -2), part, program);
    return inner && inner !== VOID && inner.kind !== "array" ? arrayOf(inner) : undefined;
  }
  if (primitive(spelling)?.name === spelling) return primitive(spelling);
  const found = program.folder.findType(spelling, part);
  if (typeof found === "string") return primitive(found);
  return found.first.node.type === "enum_declaration" ? enumType(found, program) : undefined;
}

export function resolveType(name: TypeName, { part, program }: { part: Part; program: Program }): Type {
  const hint = () => HINTS.find(([spelling]) => spelling.test(name.spelling))?.[1];
  return findValueType(name.spelling, part, program) ?? unsupported(name, `The type \`${name.spelling}\``, hint());
}
