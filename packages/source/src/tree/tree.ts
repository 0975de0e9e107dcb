import { calleeOf, type Node } from "./nodes.ts";
import { TypeReader } from "./type-reader.ts";
import type { RecordFacts, Type } from "./types.ts";

interface RawPlace {
  offset?: number;
  tokLen?: number;
  includedFrom?: object;
  expansionLoc?: RawPlace;
}

/** A node as `clang -Xclang -ast-dump=json` prints it. */
export interface RawNode extends Pick<Node, "name" | "opcode" | "castKind" | "value" | "isArrow" | "isPostfix"> {
  id?: string;
  kind?: string;
  loc?: RawPlace;
  range?: { begin: RawPlace; end: RawPlace };
  type?: { qualType: string };
  computeResultType?: { qualType: string };
  inner?: RawNode[];
  array_filler?: RawNode[];
  isImplicit?: boolean;
  mangledName?: string;
  storageClass?: string;
  tagUsed?: string;
  referencedDecl?: RawNode;
  referencedMemberDecl?: string;
  decl?: RawNode;
}

/** A function's prototype or its definition. Overloads have different symbols. */
export interface FunctionDeclaration {
  name: string;
  symbol: string;
  start: number;
  end: number;
  nameAt: number;
  isKernel: boolean;
  isDefinition: boolean;
  raw: RawNode;
}

/** Only the built-in macros are left in the text, and what they expand to stands for the name. */
const placeOf = (place: RawPlace = {}) => place.expansionLoc ?? place;
const startOf = ({ range }: RawNode) => placeOf(range?.begin).offset ?? 0;
const endOf = ({ range }: RawNode) => (placeOf(range?.end).offset ?? 0) + (placeOf(range?.end).tokLen ?? 0);
const has = ({ inner = [] }: RawNode, kind: RegExp) => inner.some((child) => kind.test(child.kind ?? ""));
const PACKED = /^(Packed|MaxFieldAlignment)Attr$/;
const alignmentOf = ({ inner = [] }: RawNode) =>
  Number(inner.find(({ kind }) => kind === "AlignedAttr")?.inner?.[0]?.value ?? 1);

/** A struct with no name is the one that was defined just before. */
function withRecord(type: Type, record?: RecordFacts): Type {
  if (type.kind === "array") return { ...type, of: withRecord(type.of, record) };
  return type.kind === "record" && type.name === "" ? { ...type, record } : type;
}

const ENDS_WITH_STATEMENT = /^(If|For|While|Switch|Case|Default|Label|Attributed)Stmt$/;

function holdsStatementAt(kind: string, at: number, count: number): boolean {
  if (kind === "CompoundStmt") return true;
  if (kind === "IfStmt") return at > 0;
  return kind === "DoStmt" ? at === 0 : ENDS_WITH_STATEMENT.test(kind) && at === count - 1;
}

/** A preprocessed source as clang understands it. A function's body is read only when it is asked for. */
export class Tree {
  readonly functions: FunctionDeclaration[] = [];
  private readonly types = new TypeReader();
  private readonly records = new Map<string, RecordFacts>();
  private readonly fields = new Map<string, Node["field"]>();
  private readonly variables = new Map<string, Node>();
  private readonly symbols = new Map<string, string>();
  private readonly definitions = new Map<string, FunctionDeclaration>();
  private readonly bodies = new Map<FunctionDeclaration, Node>();
  private lastRecord?: RecordFacts;

  constructor(
    readonly text: string,
    root: RawNode,
  ) {
    for (const raw of root.inner ?? []) {
      if (raw.kind !== "FunctionDecl") this.read(raw, false);
      else if (!raw.isImplicit && !placeOf(raw.loc).includedFrom) this.addFunction(raw);
    }
  }

  /** The user's function that a name refers to. A built-in has none. */
  definitionOf(name?: Node): FunctionDeclaration | undefined {
    return this.definitions.get(this.symbols.get(name?.declarationId ?? "") ?? "");
  }

  /** Its children are the parameters and then the body. Its type is the one that it returns. */
  nodeOf(declaration: FunctionDeclaration): Node {
    const { raw } = declaration;
    // A vector's attribute follows the parameters.
    const returned = raw.type?.qualType.replace(/\((?!\(|\*|ext_vector|\d).*\)(?=$| __attr)/, "") ?? "";
    const node = this.bodies.get(declaration) ?? this.read({ ...raw, type: { qualType: returned } }, true);
    this.bodies.set(declaration, node);
    return node;
  }

  sourceOf({ start, end }: Pick<Node, "start" | "end">): string {
    return this.text.slice(start, end);
  }

  private addFunction(raw: RawNode): void {
    const { id = "", name = "", mangledName: symbol = name } = raw;
    const [isKernel, isDefinition] = [has(raw, /^OpenCLKernelAttr$/), has(raw, /^CompoundStmt$/)];
    const nameAt = placeOf(raw.loc).offset ?? 0;
    const declaration = { name, symbol, start: startOf(raw), end: endOf(raw), nameAt, isKernel, isDefinition, raw };
    this.functions.push(declaration);
    this.symbols.set(id, symbol);
    if (isDefinition) this.definitions.set(symbol, declaration);
  }

  private addRecord(raw: RawNode, isLocal: boolean): RecordFacts {
    const record: RecordFacts = Object.assign((!isLocal && this.types.declared(raw.name)) || {}, {
      fields: [],
      isUnion: raw.tagUsed === "union",
      alignment: alignmentOf(raw),
      isPacked: has(raw, PACKED),
      isLocal,
    });
    this.records.set(raw.id ?? "", record);
    if (raw.name) this.types.addTag(raw.name, record);
    const last = raw.inner?.findLast(({ kind }) => kind === "FieldDecl");
    let inner: RecordFacts | undefined;
    for (const member of raw.inner ?? []) {
      if (member.kind === "RecordDecl") inner = this.addRecord(member, isLocal);
      if (member.kind !== "FieldDecl") continue;
      const type = withRecord(this.types.read(member.type?.qualType ?? ""), inner);
      const isPacked = record.isPacked || has(member, PACKED);
      record.fields.push({ name: member.name ?? "", type, isPacked, alignment: alignmentOf(member) });
      this.fields.set(member.id ?? "", { isLast: member === last, isPacked });
    }
    return record;
  }

  private addTypedef(raw: RawNode): void {
    let named = raw.inner?.[0];
    while (named?.kind === "ElaboratedType" || named?.kind === "QualType") named = named.inner?.[0];
    this.types.addTypedef(raw.name ?? "", raw.type?.qualType ?? "", this.records.get(named?.decl?.id ?? ""));
  }

  private read(raw: RawNode, isLocal: boolean): Node {
    const { kind = "", id = "", name = raw.referencedDecl?.name, opcode, castKind, value, isArrow, isPostfix } = raw;
    if (kind === "RecordDecl") this.lastRecord = this.addRecord(raw, isLocal);
    if (kind === "TypedefDecl") this.addTypedef(raw);
    const declarationId = raw.referencedDecl?.id;
    const node: Node = {
      ...{ kind, id, name, opcode, castKind, value, isArrow, isPostfix, declarationId },
      start: startOf(raw),
      end: endOf(raw),
      type: this.types.read(raw.type?.qualType ?? "void"),
      children: [],
      isStatic: raw.storageClass === "static",
      variable: this.variables.get(declarationId ?? ""),
      field: this.fields.get(raw.referencedMemberDecl ?? ""),
      computesIn: raw.computeResultType && this.types.read(raw.computeResultType.qualType),
    };
    if (kind === "VarDecl") node.type = withRecord(node.type, this.lastRecord);
    if (kind.endsWith("VarDecl")) this.variables.set(id, node);
    else if (kind.endsWith("Decl") && kind !== "FunctionDecl") return node;

    const inner = [...(raw.array_filler ?? []), ...(raw.inner ?? [])].filter(
      (child) => !/(Attr|Comment)$|^(OpaqueValue|ImplicitValueInit)Expr$/.test(child.kind ?? ""),
    );
    for (const [at, child] of inner.entries()) {
      const read = this.read(child, isLocal);
      const part = holdsStatementAt(kind, at, inner.length) ? this.asStatement(read) : read;
      part.parent = node;
      node.children.push(part);
    }
    const last = node.children.at(-1);
    if (last && last.start < node.end) node.end = Math.max(node.end, last.end);
    // clang declares a built-in anew for each address space, and the call then starts at its first argument.
    if (kind === "CallExpr" && node.start === node.children[1]?.start)
      node.start = this.text.lastIndexOf(calleeOf(node)?.name ?? "", node.start);
    if (kind === "CStyleCastExpr" && node.type.kind === "number" && node.type.width > 1)
      node.end = this.closedEnd(node);
    return node;
  }

  /** clang ends `(float4)(0)` before its last parenthesis. */
  private closedEnd(node: Node): number {
    const source = this.sourceOf(node);
    return source.split("(").length > source.split(")").length ? this.text.indexOf(")", node.end) + 1 : node.end;
  }

  private asStatement(node: Node): Node {
    if (/^(Compound|Decl|Null)Stmt$/.test(node.kind) || ENDS_WITH_STATEMENT.test(node.kind)) return node;
    const end = this.text.indexOf(";", node.end) + 1;
    if (node.kind.endsWith("Stmt")) return Object.assign(node, { end });
    node.parent = { kind: "ExprStmt", id: "", start: node.start, end, type: node.type, children: [node] };
    return node.parent;
  }
}
