// C# evaluates operands from left to right, and C in any order. Where that could show, operands go to temporaries first.
import { assigned, type Code, LEVEL, primary } from "../values/code.ts";
import { merge, orderMatters, PURE } from "../values/effects.ts";
import { declarator, type Value } from "../values/value.ts";
import type { Context } from "./context.ts";

export class Sequence {
  private readonly steps: Code[] = [];
  private effects = PURE;

  constructor(private readonly context: Context) {}

  /** Evaluates a value now, for use later. */
  save(value: Value): Value {
    if (value.known !== undefined && value.effects === PURE) return value;
    const { program, unit } = this.context;
    const name = program.names.request("temp", "added", unit);
    unit.temporaries.push(`${declarator(value, name)};`);
    this.steps.push(assigned(primary(name), "", value));
    this.effects = merge(this.effects, value.effects);
    const { type, range, space, length } = value;
    return { ...primary(name), type, range, space, length, effects: PURE };
  }

  /** Makes a value fit to be spelled more than once. An initialiser has no temporaries, and no effects either. */
  reusable(value: Value): Value {
    return !this.context.unit.result || /^@\d+@$/.test(value.text) ? value : this.save(value);
  }

  inOrder<Operands extends Value[]>(...operands: Operands): Operands {
    const isDisturbed = ({ effects }: Value, at: number) =>
      operands.slice(at + 1).some((later) => orderMatters(effects, later.effects));
    return operands.map((operand, at) => (isDisturbed(operand, at) ? this.save(operand) : operand)) as Operands;
  }

  run(step: Value): void {
    this.steps.push(step);
    this.effects = merge(this.effects, step.effects);
  }

  finish(result: Value): Value {
    if (this.steps.length === 0) return result;
    const text = `(${[...this.steps, result].map(({ text }) => text).join(", ")})`;
    const { type, range, space, length, branches } = result;
    return {
      type,
      range,
      space,
      length,
      branches,
      text,
      level: LEVEL.primary,
      effects: merge(this.effects, result.effects),
    };
  }
}

export function inOrder<Operands extends Value[]>(
  context: Context,
  operands: [...Operands],
  combine: (...operands: Operands) => Value,
): Value {
  const sequence = new Sequence(context);
  return sequence.finish(combine(...sequence.inOrder<Operands>(...operands)));
}
