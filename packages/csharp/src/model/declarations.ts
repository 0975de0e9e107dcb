import type { Diagnostic } from "@clplay/protocol";
import { commentsBetween, leadingComments } from "../syntax/comments.ts";
import {
  childOfType,
  childrenOfType,
  field,
  modifiersOf,
  nameOf,
  type Source,
  type Span,
  type SyntaxNode,
  spellingOf,
} from "../syntax/node.ts";
import type { ParsedFile } from "../syntax/parse.ts";

export interface Using {
  node: SyntaxNode;
  /** The namespace in which it is written. */
  namespace: string;
  target: string;
  alias: string;
  isStatic: boolean;
}

/** A class or an enum, or one part of a partial class. */
export interface Part {
  node: SyntaxNode;
  name: string;
  fullName: string;
  namespace: string;
  usings: Using[];
  outer?: Part;
  members: Member[];
  comments: Span[];
  file: DeclaredFile;
}

export interface Member {
  kind: "field" | "property" | "method" | "enumerator";
  name: string;
  /** For a field, its declarator. */
  node: SyntaxNode;
  declaration: SyntaxNode;
  modifiers: string[];
  comments: Span[];
  part: Part;
}

export interface DeclaredFile {
  source: Source;
  error?: Diagnostic;
  parts: Part[];
  globalUsings: Using[];
}

export const qualify = (prefix: string, name: string) => (prefix ? `${prefix}.${name}` : name);

export const isStatic = ({ kind, modifiers }: Member) =>
  kind === "enumerator" || modifiers.includes("static") || modifiers.includes("const");

const TYPES = /^(class|struct|record|enum|interface)_declaration$/;
const MEMBER_KINDS: Record<string, Member["kind"]> = {
  field_declaration: "field",
  property_declaration: "property",
  method_declaration: "method",
  enum_member_declaration: "enumerator",
};

function declareMembers(part: Part, declaration: SyntaxNode, previous: SyntaxNode): void {
  const kind = MEMBER_KINDS[declaration.type];
  if (!kind || childOfType(declaration, "explicit_interface_specifier")) return;
  const variables = childOfType(declaration, "variable_declaration");
  const modifiers = modifiersOf(declaration);
  const comments = leadingComments(declaration, previous);
  for (const node of variables ? childrenOfType(variables, "variable_declarator") : [declaration]) {
    part.members.push({ kind, name: nameOf(node), node, declaration, modifiers, comments, part });
  }
}

function declareType(node: SyntaxNode, around: Pick<Part, "namespace" | "usings" | "outer" | "comments" | "file">) {
  const name = nameOf(node);
  const fullName = qualify(around.outer?.fullName ?? around.namespace, name);
  const part: Part = { ...around, node, name, fullName, members: [] };
  part.file.parts.push(part);
  const children = field(node, "body")?.children ?? [];
  let previous = children[0] ?? node;
  for (const child of children) {
    if (TYPES.test(child.type)) {
      declareType(child, { ...around, outer: part, comments: leadingComments(child, previous) });
    } else declareMembers(part, child, previous);
    if (child.type !== ",") previous = child;
  }
}

function readUsing(node: SyntaxNode, namespace: string): Using {
  const target = spellingOf(node.children.at(-2) ?? node).replace("global::", "");
  return { node, namespace, target, alias: nameOf(node), isStatic: !!childOfType(node, "static") };
}

/** Lists what one file declares. It depends on no other file, and so lasts until this one changes. */
export function declarationsOf({ root, error }: ParsedFile): DeclaredFile {
  const file: DeclaredFile = { source: root.source, error, parts: [], globalUsings: [] };
  const topLevel = childOfType(root, "global_statement");
  let typesEnd = 0;
  function visit(parent: SyntaxNode, outerNamespace: string, outerUsings: Using[]) {
    let [namespace, usings] = [outerNamespace, outerUsings];
    for (const node of parent.children) {
      const inner = () => qualify(namespace, spellingOf(field(node, "name") ?? node));
      if (node.type === "using_directive") {
        if (childOfType(node, "global")) file.globalUsings.push(readUsing(node, ""));
        else usings = [...usings, readUsing(node, namespace)];
      } else if (node.type === "file_scoped_namespace_declaration") namespace = inner();
      else if (node.type === "namespace_declaration") visit(field(node, "body") ?? node, inner(), usings);
      else if (node === topLevel) {
        // Top-level statements declare nothing, but they can assign fields.
        file.parts.push({
          node: root,
          name: "",
          fullName: "<top>",
          namespace,
          usings,
          members: [],
          comments: [],
          file,
        });
      } else if (TYPES.test(node.type)) {
        declareType(node, { namespace, usings, file, comments: commentsBetween(file.source, typesEnd, node.start) });
        typesEnd = node.end;
      }
    }
  }
  visit(root, "", []);
  return file;
}
