// What the built-in functions that access memory, or that a group calls together, note.
import { PIXEL_SHIFTS, SLOT_BITS, TAG } from "../../trace/notes.ts";
import { argumentsOf, childOf, type Node } from "../../tree/nodes.ts";
import { type NumberType, pointerTo, spell } from "../../tree/types.ts";
import { VECTOR_DATA } from "../built-ins.ts";
import { type Access, sequence } from "../probe.ts";
import { imageCallOf } from "../probes/images.ts";
import { ASYNC_COPY, ATOMIC } from "../program.ts";
import { StatementSites } from "./sites.ts";

/** Atomics that may leave their value as it is. Each is followed by a test of its result and its second argument. */
const CHANGES_IF: [RegExp, (result: string, given: string) => string][] = [
  [/_cmpxchg$/, (result, given) => `${result} == ${given}`],
  [/_compare_exchange/, (result) => result],
  [/_max(_explicit)?$/, (result, given) => `${result} < ${given}`],
  [/_min(_explicit)?$/, (result, given) => `${result} > ${given}`],
];

export const changeTestOf = (name: string) =>
  ATOMIC.test(name) ? CHANGES_IF.find(([kind]) => kind.test(name))?.[1] : undefined;

export const touching = ({ object, at, bytes }: Access, reads: string | number, writes: string | number) =>
  `clw_touch(clw, &${object}, (ulong)${at} - ${object}.base, ${bytes}, ${reads}, ${writes})`;

export class BuiltInTrace extends StatementSites {
  add(node: Node): void {
    const { program, editor, writer } = this.within;
    const [name, pixel] = [program.builtinOf(node), imageCallOf(program, node)];
    const vector = VECTOR_DATA.exec(name);
    if (pixel) this.pixel(node, pixel);
    else if (vector) this.vectorData(node, vector);
    else if (/^(sub|work)_group_/.test(name) && writer.heldShape(node.type))
      editor.extend(node, (text) => writer.holding(this.memory(node, "result"), text, node.type));
    else if (!ASYNC_COPY.test(name) && argumentsOf(node).some(({ type }) => type.kind === "pointer"))
      this.throughPointers(node, name);
  }

  /** A variable that holds an argument. */
  private held(argument: Node, then: (held: string) => string[] = () => []): string {
    const held = this.within.writer.temporary(argument.type);
    this.within.editor.wrap(argument, (text) => sequence([`${held} = (${text})`, ...then(held)], held));
    return held;
  }

  private vectorData(node: Node, [, verb, , half, digits]: string[]): void {
    const { editor, writer } = this.within;
    const accesses = this.accessesOf(node);
    const data = verb === "store" ? childOf(node, 1) : undefined;
    const held = data && !half ? this.held(data) : undefined;
    editor.extend(node, (text) => {
      const [access] = accesses;
      if (!access) return text;
      if (!data) return writer.holding(this.memory(node, "load", access.site), text, node.type);
      if (held) return `(${text}, ${writer.noted(this.memory(node, "store", access.site, data.type), held)}, (void)0)`;
      // A half is shown as it was rounded.
      const type: NumberType = { kind: "number", scalar: "float", width: Number(digits || 1), space: "private" };
      const rounded = `vload_half${digits}(0, (__${access.type.space} half *)${access.at})`;
      return `(${text}, ${writer.noted(this.memory(node, "store", access.site, type), rounded)}, (void)0)`;
    });
  }

  /** Atomics, and functions with a second result. */
  private throughPointers(node: Node, name: string): void {
    const { editor, writer } = this.within;
    const accesses = this.accessesOf(node);
    const [changes, second] = [changeTestOf(name), node.children[2]];
    const given = changes && second?.type.kind === "number" ? this.held(second) : "";
    editor.extend(node, (text) => {
      const [first] = accesses;
      if (!first) return text;
      const shape = writer.heldShape(node.type);
      const result = shape && writer.temporary(node.type);
      const stores = accesses
        .filter(({ mode }) => mode === "write" || mode === "update")
        .map(({ site, type, at }) =>
          writer.noted(this.memory(node, "store", site, type), `*(${spell(pointerTo(type))})${at}`),
        );
      const steps = [
        result ? `${result} = ${text}` : text,
        changes && result && touching(first, 0, changes(result, given)),
        ATOMIC.test(name)
          ? writer.noted(this.site(node, "result", { name, after: first.site, shape }), result)
          : undefined,
      ];
      return sequence([...steps, ...stores], result ?? "(void)0");
    });
  }

  private pixel(node: Node, { verb, image, coordinates }: NonNullable<ReturnType<typeof imageCallOf>>): void {
    const { table, editor, writer } = this.within;
    const address = this.site(node, "address", { shape: table.shapeOf(coordinates.type) });
    const faults = editor.temporary("uint");
    this.held(coordinates, (at) => {
      const object = editor.objectOf(image);
      const width = coordinates.type.kind === "number" ? coordinates.type.width : 1;
      const packed = PIXEL_SHIFTS.slice(0, width).map(
        (shift, axis) => `((ulong)(uint)${at}${width > 1 ? `.s${axis}` : ""} << ${shift})`,
      );
      return [
        writer.noted(address, at, { flags: `${object}.id << ${SLOT_BITS}` }),
        `clw_touch(clw, &${object}, ${verb === "write" ? `${packed.join(" + ")}, 1, 0, 1` : "0, 0, 1, 0"})`,
        `${faults} = clw->faults`,
      ];
    });
    const flags = `(${faults} == clw->faults ? 0 : ${TAG.outside})`;
    const type = verb === "read" ? node.type : childOf(node, -1).type;
    const site = this.memory(node, verb === "read" ? "load" : "store", address, type);
    const colour = verb === "write" && this.held(childOf(node, -1));
    editor.extend(node, (text) =>
      colour
        ? `(${text}, ${writer.noted(site, colour, { flags })}, (void)0)`
        : writer.holding(site, text, type, { flags }),
    );
  }
}
