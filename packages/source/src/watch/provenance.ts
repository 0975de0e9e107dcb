// Follows each pointer back to the object that it came from, so that an access is held against that object alone.
import { bare, childOf, isAssignment, isUpdate, type Node, withoutParentheses } from "../tree/nodes.ts";
import { innermost, isSampler } from "../tree/types.ts";
import { describeVariable, pointeeSize } from "./objects.ts";
import { type Mode, sequence } from "./probe.ts";
import type { Scope } from "./scope.ts";

/** A rewritten pointer, and the `clw_object` that describes its object once it has been evaluated. */
export interface Pointer {
  text: string;
  object: string;
}

/** A rewritten lvalue. */
export interface Address {
  text: string;
  /** The variable that it is a part of, where no pointer leads to it. */
  variable?: Node;
  /** Missing for a part of a value that has no address, such as a call's result. */
  source?(): { steps: string[]; object: string };
  isPacked?: boolean;
}

/** The bits of a sampler that clang has put in place of its name. */
function samplerBits(node: Node): number | undefined {
  const { kind, opcode, value, children, variable } = bare(node);
  if (kind === "IntegerLiteral") return Number(value);
  if (variable?.children[0]) return samplerBits(variable.children[0]);
  const [a, b] = opcode === "|" ? children.map(samplerBits) : [];
  return a === undefined || b === undefined ? undefined : a | b;
}

export class Provenance {
  private readonly pointers = new Map<Node, Pointer>();

  constructor(private readonly scope: Scope) {}

  pointer(node: Node): Pointer {
    const pointer = this.pointers.get(node) ?? this.follow(node);
    this.pointers.set(node, pointer);
    return pointer;
  }

  /** The pointer, which also copies its object to `object`. */
  bound(node: Node, object: string): string {
    const from = this.pointer(node);
    if (from.object === object) return from.text;
    if (isSampler(node.type)) {
      this.scope.declarations.push(`${object} = ${from.object};`);
      return from.text;
    }
    return this.scope.afterPointer(from.text, node.type, () => [`${object} = ${from.object}`]);
  }

  /** With a mode it is about to be accessed, and its indices are checked. */
  address(node: Node, mode?: Mode): Address {
    const { scope } = this;
    const within = (part: Node, inner: Address, more: [Node, string][] = []) => ({
      ...inner,
      text: scope.spliced(node, [[part, inner.text], ...more]),
      isPacked: inner.isPacked || node.field?.isPacked,
    });
    const { kind, variable, children } = node;
    if (variable) {
      const source = () => {
        const object = scope.temporary("clw_object");
        return { steps: describeVariable(scope, variable, object), object };
      };
      return { text: scope.text(node), variable, source };
    }
    if (kind === "ParenExpr" || (kind === "MemberExpr" && !node.isArrow))
      return within(childOf(node), this.address(childOf(node), mode));
    const base = children.find(({ type }) => type.kind === "pointer");
    if (!base || !/^(MemberExpr|ArraySubscriptExpr|UnaryOperator)$/.test(kind)) return { text: scope.text(node) };

    const array = kind === "ArraySubscriptExpr" && base.castKind === "ArrayToPointerDecay" ? childOf(base) : undefined;
    const index = children.find((child) => child !== base);
    if (!array || !index) return within(base, this.through(base));
    const length = this.lengthOf(array);
    // The address of an element may lie one past the end, and is then held against the array like any pointer.
    if (!mode || length === undefined)
      return within(base, { ...this.through(base), isPacked: withoutParentheses(array).field?.isPacked });
    return within(base, this.address(array, mode), [[index, this.checkedIndex(node, index, length, mode)]]);
  }

  /** What a pointer points to; the text is the pointer's. */
  through(pointer: Node): Address {
    const { text, object } = this.pointer(pointer);
    return { text, source: () => ({ steps: [], object }) };
  }

  checkedIndex(subscript: Node, index: Node, length: number, mode: Mode): string {
    const { kind, value } = bare(index);
    if (kind === "IntegerLiteral" && Number(value) < length) return this.scope.value(index);
    return this.scope.probes.reduce(
      (text, probe) => probe.index?.(subscript, text, length, mode) ?? text,
      this.scope.value(index),
    );
  }

  /** A struct's last array, if its length is 0 or 1, stands for as many elements as follow. */
  private lengthOf(array: Node): number | undefined {
    const length = array.type.kind === "array" ? array.type.length : undefined;
    return withoutParentheses(array).field?.isLast && (length ?? 0) <= 1 ? undefined : length;
  }

  private lost(node: Node, text = this.scope.text(node)): Pointer {
    if (node.type.kind === "pointer" && bare(node).kind !== "StringLiteral") this.scope.program.losesPointers = true;
    return { text, object: this.scope.temporary("clw_object", "CLW_LOST") };
  }

  private follow(node: Node): Pointer {
    const { scope } = this;
    const { kind, opcode, castKind, children, type } = node;
    const passing = (inner: Node) => ({
      ...this.pointer(inner),
      text: scope.spliced(node, [[inner, this.pointer(inner).text]]),
    });
    const bits = isSampler(type) ? samplerBits(node) : undefined;
    if (bits !== undefined)
      return { text: scope.text(node), object: scope.temporary("clw_object", `clw_describe(0, ${bits}, 0, 1, 0, 0)`) };
    if (castKind === "LValueToRValue" || isAssignment(node) || isUpdate(node)) {
      const { variable } = withoutParentheses(childOf(node));
      return scope.isFollowed(variable)
        ? { text: scope.text(node), object: scope.objectBeside(variable) }
        : this.lost(node);
    }
    if (castKind === "NullToPointer")
      return { text: scope.text(node), object: scope.temporary("clw_object", "CLW_NULL") };
    if (castKind === "ArrayToPointerDecay" || (kind === "UnaryOperator" && opcode === "&")) return this.toLvalue(node);
    if (castKind === "AddressSpaceConversion") return this.converted(node);
    if (kind === "ParenExpr" || castKind === "NoOp" || castKind === "BitCast") return passing(childOf(node));
    const operand = kind === "BinaryOperator" ? children.findLast((child) => child.type.kind === "pointer") : undefined;
    if (operand) return passing(operand);
    if (scope.program.helperOf(node)) return { text: scope.text(node), object: scope.objectBeside(node) };
    if (kind !== "ConditionalOperator") return this.lost(node);
    const object = scope.temporary("clw_object");
    return {
      text: scope.spliced(
        node,
        children.slice(1).map((branch) => [branch, this.bound(branch, object)]),
      ),
      object,
    };
  }

  private toLvalue(node: Node): Pointer {
    const { scope } = this;
    const lvalue = childOf(node);
    const address = this.address(lvalue);
    const text = scope.spliced(node, [[lvalue, address.text]]);
    if (!address.source) return this.lost(node, text);
    const { steps, object } = address.source();
    const length = scope.program.narrows && withoutParentheses(lvalue).field && this.lengthOf(lvalue);
    if (!length || lvalue.type.kind !== "array") return { text: sequence(steps, text), object };

    const part = scope.temporary("clw_object");
    let count = 1;
    for (let type: Node["type"] = lvalue.type; type.kind === "array"; type = type.of) count *= type.length ?? 1;
    const element = pointeeSize(innermost(lvalue.type));
    const facts = `${count} * ${element}, ${scope.program.object(scope.program.quote(lvalue))}, ${element}`;
    const narrowed = (at: string) => [
      `${part} = ${object}.id == CLW_LOST.id ? ${object} : clw_narrow(${object}, (ulong)${at}, ${facts})`,
    ];
    return { text: scope.afterPointer(sequence(steps, text), node.type, narrowed), object: part };
  }

  /** One place can have another address in the generic space than in its own. */
  private converted(node: Node): Pointer {
    const { scope } = this;
    const inner = childOf(node);
    const from = this.pointer(inner);
    const object = scope.temporary("clw_object");
    const space = node.type.kind === "pointer" ? node.type.to.space : "generic";
    // NVIDIA's compiler takes the difference of the two addresses for 0, where it sees both.
    const there = scope.temporary(`__${space} char *volatile`);
    const moved = (at: string) => [
      `${object} = ${from.object}`,
      `${there} = (__${space} char *)${at}`,
      `${object}.base += ${object}.id == CLW_LOST.id ? 0 : (ulong)${there} - (ulong)${at}`,
    ];
    return { text: scope.afterPointer(from.text, inner.type, moved, node.type), object };
  }
}
