import { builtinName } from "../tree/clang-input.ts";
import { ancestorsOf, calleeOf, isLoop, isResultUsed, type Node, nodesIn } from "../tree/nodes.ts";
import type { FunctionDeclaration, Tree } from "../tree/tree.ts";
import { Unsupported } from "../tree/types.ts";
import type { Block, Range } from "./blocks.ts";
import type { Site, WatchCheck } from "./probe.ts";

export const BARRIER = /^(work_group_)?barrier$/;
/** What all work-items of a group must reach together. */
export const COLLECTIVE = /^(barrier|work_group_\w+|wait_group_events)$/;
export const ASYNC_COPY = /^async_work_group_(strided_)?copy$/;
export const ATOMIC = /^atom(ic)?_(?!work_item_fence)/;

const SYNCHRONISES = /mem_fence$|_item_fence$|^atom(ic)?_(cmp)?xchg$|^atomic_(load|store|exchange|compare|flag|fetch)/;

const UNSUPPORTED: Record<string, string> = {
  GCCAsmStmt: "it has inline assembly",
  BlockExpr: "it has a block",
  IndirectGotoStmt: "it has a computed goto",
};

/** The functions that a launch can reach, and the tables that all probes share. */
export class WatchedProgram {
  readonly sites: Site[] = [];
  readonly objectNames = ["a null pointer", "an unknown object"];
  readonly objectIds = new Map<Node, number>();
  /** Whether an array within a struct is an object of its own. */
  narrows = true;
  /** Why a check cannot be made on this program. */
  readonly skipped = new Map<WatchCheck, string>();
  /** Bytes of shadow for each byte. */
  readonly shadow = { global: 0, local: 0 };
  readonly reached = new Set<FunctionDeclaration>();
  readonly helpers = new Set<FunctionDeclaration>();
  readonly nodes: Node[] = [];
  /** Functions that are written only for the types and spaces that need them, by name. */
  readonly definitions = new Map<string, string>();
  /** Whether some pointer's object must be looked up by its address. */
  losesPointers = false;
  /** With the mark that tells whether it was reached, where it has one. */
  readonly blocks = new Map<Block, number | undefined>();
  marks = 0;
  /** The size of the smallest access to a buffer, where touches are noted. */
  touchGrain = 0;
  private readonly collective = new Set<Node>();
  private names = 0;

  constructor(
    readonly tree: Tree,
    readonly kernels: FunctionDeclaration[],
  ) {
    for (const kernel of kernels) this.reach(kernel);
  }

  /** The name of the built-in function that a node calls. */
  builtinOf(node: Node): string {
    const callee = calleeOf(node);
    return callee?.name && !this.tree.definitionOf(callee) ? builtinName(callee.name) : "";
  }

  helperOf(node: Node): FunctionDeclaration | undefined {
    return this.tree.definitionOf(calleeOf(node));
  }

  calls(builtin: RegExp): boolean {
    return this.nodes.some((node) => node.kind === "CallExpr" && builtin.test(this.builtinOf(node)));
  }

  /** Whether a barrier or its like lies within a node, or in a helper that it calls. */
  isCollective(node: Node): boolean {
    return this.collective.has(node);
  }

  /** Whether a loop's condition or body looks at what another work-group may write. */
  get mayWaitForOthers(): boolean {
    // A loop around a compare-and-exchange ends by itself.
    const polls = (node: Node) =>
      node.castKind === "LValueToRValue"
        ? node.children[0]?.type.isVolatile && node.children[0].type.space === "global"
        : ATOMIC.test(this.builtinOf(node)) && isResultUsed(node) && !/cmpxchg|compare/.test(this.builtinOf(node));
    const isOpenEnded = (node: Node) => isLoop(node) && (node.kind !== "ForStmt" || node.children[3]?.kind === "");
    return this.nodes.some((node) => polls(node) && [...ancestorsOf(node)].some(isOpenEnded));
  }

  get hasCopies(): boolean {
    return this.calls(ASYNC_COPY);
  }

  /** Whether it has fences, or atomics that locks are made of. */
  get synchronises(): boolean {
    return this.calls(SYNCHRONISES);
  }

  /** Whether what it computes may depend on the order in which its work-items come to an atomic. */
  get dependsOnOrder(): boolean {
    return this.nodes.some(
      (node) =>
        ATOMIC.test(this.builtinOf(node)) && (isResultUsed(node) || /xchg|exchange|store/.test(this.builtinOf(node))),
    );
  }

  site(site: Site): number {
    return this.sites.push(site) - 1;
  }

  /** A declaration has one id, however often it is described. */
  object(name: string, declaration?: Node): number {
    const id = (declaration && this.objectIds.get(declaration)) ?? this.objectNames.push(name) - 1;
    if (declaration) this.objectIds.set(declaration, id);
    return id;
  }

  /** Takes so many bytes of shadow for each byte, and gives how many were taken before. */
  claimShadow(space: "global" | "local", factor: number): number {
    this.shadow[space] += factor;
    return this.shadow[space] - factor;
  }

  define(name: string, text: string): string {
    this.definitions.set(name, text);
    return name;
  }

  newName(): string {
    return `clw_${this.names++}`;
  }

  /** A node's text, for a message. */
  quote(node: Range): string {
    const text = this.tree.sourceOf(node).replace(/\s+/g, " ");
    return text.length > 60 ? `${text.slice(0, 59)}…` : text;
  }

  private reach(declaration: FunctionDeclaration): void {
    if (this.reached.has(declaration)) return;
    this.reached.add(declaration);
    for (const node of nodesIn(this.tree.nodeOf(declaration))) {
      if (Object.hasOwn(UNSUPPORTED, node.kind)) throw new Unsupported(UNSUPPORTED[node.kind]);
      this.nodes.push(node);
      const helper = this.helperOf(node);
      if (helper) {
        this.helpers.add(helper);
        this.reach(helper);
      }
      if (helper ? this.isCollective(this.tree.nodeOf(helper)) : COLLECTIVE.test(this.builtinOf(node)))
        for (const part of [node, ...ancestorsOf(node)]) this.collective.add(part);
    }
  }
}
