import {
  argumentsOf,
  bodyOfLoop,
  childOf,
  isAssignment,
  isLoop,
  isUpdate,
  type Node,
  withoutParentheses,
} from "../tree/nodes.ts";
import { hasName, spell } from "../tree/types.ts";
import { placeOf } from "./accesses.ts";
import { builtinCall, keepsPointers } from "./built-ins.ts";
import { describeVariable, hasLocalShadow, remembered, shadowName } from "./objects.ts";
import { type Editor, type Mode, sequence } from "./probe.ts";
import { BARRIER } from "./program.ts";
import { Provenance } from "./provenance.ts";
import { hasObject, Scope } from "./scope.ts";

export const RESULT_OBJECT = "clw_result";

/** A kernel that another calls is written a second time, as a helper. */
export const helperName = ({ name, isKernel }: { name: string; isKernel: boolean }) =>
  isKernel ? `clw_called_${name}` : name;

/** The rules that hold whatever the probes are: accesses are shown to them, and objects travel with their pointers. */
export class FunctionEditor extends Scope implements Editor {
  private readonly provenance: Provenance = new Provenance(this);

  private readonly qualifiers = new Map<Node, string>();

  place(lvalue: Node, mode: Mode, options?: Parameters<Editor["place"]>[2]) {
    return placeOf(this, this.provenance, lvalue, mode, options);
  }

  qualify(declaration: Node, qualifier: string): void {
    this.qualifiers.set(declaration, qualifier);
  }

  objectOf(node: Node): string {
    return this.provenance.pointer(node).object;
  }

  protected rewritten(node: Node): string | undefined {
    const { kind, castKind, type, parent } = node;
    const isFixed = parent?.kind === "VarDecl" && (parent.isStatic || parent.type.space === "constant");
    if (kind === "ConstantExpr" || isFixed) return this.program.tree.sourceOf(node);
    for (const probe of this.probes) {
      const text = probe.rule?.(node, this);
      if (text !== undefined) return text;
    }
    if (castKind === "LValueToRValue" && parent?.castKind !== "ToVoid") {
      const { steps, text } = this.place(childOf(node), "read");
      return text === this.program.tree.sourceOf(node) && steps.length === 0
        ? undefined
        : sequence(steps, steps.length > 0 ? text : `(${text})`);
    }
    if (isAssignment(node)) return this.assignment(node);
    if (isUpdate(node)) {
      const { steps, text } = this.place(childOf(node), "update");
      return sequence(steps, this.spliced(node, [[childOf(node), text]]));
    }
    // Commas right after a vector's type would be taken for its components.
    if (kind === "CStyleCastExpr" && type.kind === "number" && type.width > 1)
      return this.spliced(node, [[childOf(node), `(${this.value(childOf(node))})`]]);
    if (kind === "CallExpr") return this.call(node);
    // A compiler may make anything of the code around an unset value, the probes included.
    if (
      kind === "VarDecl" &&
      node.children.length === 0 &&
      type.space === "private" &&
      /^(number|pointer)$/.test(type.kind)
    )
      return `${this.program.tree.sourceOf(node)} = 0`;
    if (kind === "DeclStmt") return this.declaration(node);
    // A hint to unroll would only make the build slower.
    if (kind === "AttributedStmt" && type.kind === "other") return this.text(childOf(node, -1));
    // Work-items must not leave a loop with a barrier at different times.
    if (!isLoop(node) || this.program.isCollective(node)) return undefined;
    return this.spliced(node, [[bodyOfLoop(node), `{ if (clw_lap(clw)) break; ${this.value(bodyOfLoop(node))} }`]]);
  }

  protected used(node: Node): string | undefined {
    const { parent, type } = node;
    if (!parent || !hasObject(type) || node.kind.endsWith("Decl")) return undefined;
    const isStored = parent.kind === "VarDecl" || (isAssignment(parent) && node === childOf(parent, 1));
    const variable = parent.kind === "VarDecl" ? parent : withoutParentheses(childOf(parent)).variable;
    if (isStored && this.isFollowed(variable)) return this.provenance.bound(node, this.objectBeside(variable));
    if (type.kind !== "pointer") return undefined;
    if (parent.kind === "ReturnStmt") return this.provenance.bound(node, `(*${RESULT_OBJECT})`);
    const isArgument = parent.kind === "CallExpr" && node !== childOf(parent);
    if (isArgument && this.program.helperOf(parent)) return this.provenance.pointer(node).text;

    const isHandedOn = isArgument
      ? !keepsPointers(this.program.builtinOf(parent))
      : parent.kind === "InitListExpr" || parent.castKind === "PointerToIntegral";
    if (!(isStored || isHandedOn) || type.to.space === "constant" || !this.probes.some((probe) => probe.escape))
      return undefined;
    const { text, object } = this.provenance.pointer(node);
    return this.afterPointer(text, type, () => this.probes.map((probe) => probe.escape?.(object, type.to.space)));
  }

  /** What is written to shared memory is worked out first, so that probes can look at it. */
  private assignment(node: Node): string {
    const [target, source] = [childOf(node), childOf(node, 1)];
    const { type } = target;
    const isNameable =
      type.kind === "number" || (type.kind === "record" && hasName(type) && type.record?.isLocal === false);
    const isShown =
      this.program.shadow.global + this.program.shadow.local > 0 && type.space !== "private" && isNameable;
    const value = isShown ? this.temporary(spell(type)) : undefined;
    const { steps, text } = this.place(target, "write", { value });
    if (value) return sequence([`${value} = ${this.value(source)}`, ...steps], `${text} = ${value}`);
    if (steps.length === 0) return this.spliced(node, [[target, text]]);
    // A variable counts as written only after the right side has read it.
    const held = type.kind === "number" && this.probes.some(({ observe }) => observe) && this.temporary(spell(type));
    return held
      ? sequence([`${held} = ${this.value(source)}`, ...steps], `${text} = ${held}`)
      : sequence(steps, this.spliced(node, [[target, text]]));
  }

  private call(node: Node): string | undefined {
    const helper = this.program.helperOf(node);
    const args = argumentsOf(node);
    if (helper) {
      const objects = [
        ...(node.type.kind === "pointer" ? [this.objectBeside(node)] : []),
        ...args.filter(({ type }) => hasObject(type)).map((argument) => this.objectOf(argument)),
      ];
      const all = [
        "clw",
        ...this.probes.flatMap(({ parameter }) => parameter?.argumentFor(node) ?? []),
        ...objects.map((object) => `&${object}`),
        ...args.map((argument) => this.value(argument)),
      ];
      return `${helperName(helper)}(${all.join(", ")})`;
    }
    if (!BARRIER.test(this.program.builtinOf(node))) return builtinCall(this, this.provenance, node);
    const passed = this.probes.map((probe) => probe.barrier?.(this.value(childOf(node, 1))));
    // The shadows lie in global memory.
    return passed.some(Boolean) ? sequence(passed, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)") : undefined;
  }

  private declaration(node: Node): string {
    // The head of a `for` has no room for more statements.
    const variables =
      node.parent?.kind === "CompoundStmt" ? node.children.filter(({ kind }) => kind === "VarDecl") : [];
    const before = variables.flatMap((variable) => [
      hasLocalShadow(this, variable)
        ? `ulong ${shadowName(variable)} = clw_reserve(clw, sizeof(${spell(variable.type)}));`
        : "",
      ...this.probes.map((probe) => probe.declare?.(variable, this) ?? ""),
    ]);
    const after = variables
      .filter(({ type }) => type.space === "local")
      .map((variable) => {
        const object = this.objectBeside(variable);
        return `${describeVariable(this, variable, object).join(", ")}; ${remembered(object)}`;
      });
    return [...before, this.qualifiers.get(node), this.spliced(node), ...after].filter(Boolean).join(" ");
  }
}
