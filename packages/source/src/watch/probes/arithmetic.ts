import { argumentsOf, bare, childOf, isConstant, isStep, isUpdate, type Node } from "../../tree/nodes.ts";
import { isFloating, type NumberType, spell, type Type } from "../../tree/types.ts";
import { type Editor, type Probe, sequence } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { FLAGS } from "../record.ts";

const isInteger = (type: Type): type is NumberType => type.kind === "number" && !isFloating(type);
const isSigned = (type: Type) =>
  isInteger(type) && type.width === 1 && (type.scalar === "int" || type.scalar === "long");
const anyOf = (type: NumberType, condition: string) => (type.width > 1 ? `any(${condition})` : `(${condition})`);

/** Whether `a` and `b` overflow. `r` is their result with wrapping. */
const OVERFLOWS: Record<string, (bits: number) => string> = {
  "+": () => "((a ^ r) & (b ^ r)) < 0",
  "-": () => "((a ^ b) & (a ^ r)) < 0",
  "*": (bits) => (bits === 32 ? "(long)a * b != r" : "mul_hi(a, b) != r >> 63"),
};
const OPERATION_NAMES: Record<string, string> = { "+": "add", "-": "subtract", "*": "multiply" };

/** The operator of a binary operation, a compound assignment or a step, and the type that it computes in. */
function operationOf(node: Node): { operator: string; type: Type } | undefined {
  if (node.kind !== "BinaryOperator" && !isUpdate(node)) return undefined;
  const operator = /^([-+*/%])(=|\1)?$/.exec(node.opcode ?? "")?.[1];
  const hasPointer = node.children.some(({ type }) => type.kind === "pointer");
  return operator && !hasPointer ? { operator, type: node.computesIn ?? node.type } : undefined;
}

/** integer division by zero and, as warnings, signed overflow and the making of a NaN. */
export function arithmetic(program: WatchedProgram): Probe {
  const warn = (node: Node, message: (details: bigint[], item: string) => string) =>
    program.site({
      check: "arithmetic",
      node,
      explain: (details, { item }) => ({ severity: "warning", message: message(details, item()) }),
    });

  function divisor(node: Node, type: NumberType, text: string): string {
    const name = spell(type);
    const explain: Parameters<typeof program.site>[0]["explain"] = (_, { item }) => ({
      message: `integer division by zero in ${item()}`,
    });
    const check = program.define(
      `clw_divisor_${name}`,
      `CLW ${name} clw_divisor_${name}(CLW_STATE, ${name} b, uint site) {
        return ${anyOf(type, `b == (${name})0`)} && !clw_diverted(clw, site, ${FLAGS.wild}, 0, 0, 0, 0) ? (${name})1 : b; }`,
    );
    return `${check}(clw, (${name})(${text}), ${program.site({ check: "arithmetic", node, explain })})`;
  }

  function wrapping(node: Node, operator: string, type: Type, a: string, b: string): string {
    const name = spell(type);
    const check = program.define(
      `clw_${OPERATION_NAMES[operator]}_${name}`,
      `CLW ${name} clw_${OPERATION_NAMES[operator]}_${name}(CLW_STATE, ${name} a, ${name} b, uint site) {
        ${name} r = (u${name})a ${operator} (u${name})b;
        if (${OVERFLOWS[operator]?.(name === "int" ? 32 : 64)}) clw_fault(clw, site, 0, a, b, 0, 0);
        return r; }`,
    );
    const site = warn(
      node,
      ([left, right], item) => `signed overflow in ${item}: ${left} ${operator} ${right} does not fit in ${name}`,
    );
    return `${check}(clw, (${a}), (${b}), ${site})`;
  }

  function integers(node: Node, editor: Editor, operator: string, type: NumberType): string | undefined {
    const [left, right] = [childOf(node), node.children[1]];
    if (right && (operator === "/" || operator === "%")) {
      if (bare(right).kind === "IntegerLiteral" && Number(bare(right).value) !== 0) return undefined;
      editor.wrap(right, (text) => divisor(node, isInteger(right.type) ? right.type : type, text));
      return undefined;
    }
    if (!isSigned(type)) return undefined;
    const b = right ? editor.value(right) : "1";
    if (!isUpdate(node)) return wrapping(node, operator, type, editor.value(left), b);
    const { steps, text } = editor.place(left, "update", { isReused: true });
    const old = isStep(node) && node.isPostfix ? editor.temporary(spell(type)) : undefined;
    const updated = `${text} = ${wrapping(node, operator, type, old ? `${old} = ${text}` : text, b)}`;
    return `(${[...steps, updated, old].filter(Boolean).join(", ")})`;
  }

  const isFloatOperation = (node: Node) =>
    node.kind === "BinaryOperator" && isFloating(node.type) && operationOf(node) !== undefined;

  /** Keeps each operand in a variable, and leaves the operations as they are, so that the compiler fuses the same ones. */
  function holdOperands(node: Node, editor: Editor): string[] {
    const inner = bare(node);
    const isPassedThrough = inner.kind === "UnaryOperator" && inner.opcode === "-";
    if (isFloatOperation(inner) || isPassedThrough) {
      const tests = inner.children.flatMap((child) => holdOperands(child, editor));
      editor.replace(inner, editor.spliced(inner));
      return tests;
    }
    if (!isFloating(node.type) || (isConstant(node) && inner.kind.endsWith("Literal"))) return [];
    const held = editor.temporary(spell(node.type));
    editor.wrap(node, (text) => `(${held} = ${text})`);
    return [anyOf(node.type, `${held} != ${held}`)];
  }

  function floats(node: Node, editor: Editor, type: NumberType): string | undefined {
    const operands =
      node.kind === "CallExpr" ? argumentsOf(node) : isUpdate(node) ? node.children.slice(1) : node.children;
    if (node.kind === "CallExpr" && !operands.every((operand) => operand.type.kind === "number")) return undefined;
    const tests = operands.flatMap((operand) => holdOperands(operand, editor));
    if (tests.length === 0 && node.kind === "CallExpr") return undefined;
    const result = editor.temporary(spell(type));
    const place = isUpdate(node) ? editor.place(childOf(node), "update", { isReused: true }) : undefined;
    const old = place && editor.temporary(spell(type));
    const computed = editor.spliced(node, place ? [[childOf(node), place.text]] : []);
    const wasNumber = [...(old ? [anyOf(type, `${old} != ${old}`)] : []), ...tests].map((test) => `!${test}`);
    const site = warn(node, (_, item) => `a NaN is first made here, by ${item}`);
    const check = `${[anyOf(type, `${result} != ${result}`), ...wasNumber].join(" && ")} && clw_fault(clw, ${site}, 0, 0, 0, 0, 0)`;
    return sequence(
      [...(place?.steps ?? []), place && `${old} = ${place.text}`, `${result} = (${computed})`, check],
      result,
    );
  }

  return {
    rule(node, editor) {
      if (node.kind === "UnaryOperator" && node.opcode === "-" && isSigned(node.type) && !isConstant(node))
        return wrapping(node, "-", node.type, "0", editor.value(childOf(node)));
      const operation = operationOf(node);
      const isMath = /^(?!as_|convert_|nan$|v(load|store)|(sub|work)_group)./.test(program.builtinOf(node));
      if ((!operation && !isMath) || isConstant(node)) return undefined;
      if (isFloating(node.type) && !isStep(node)) return floats(node, editor, node.type);
      return operation && isInteger(operation.type)
        ? integers(node, editor, operation.operator, operation.type)
        : undefined;
    },
  };
}
