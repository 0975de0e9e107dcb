import { ancestorsOf, isResultUsed, type Node, nodesIn } from "../../tree/nodes.ts";
import { hasName, innermost, spell } from "../../tree/types.ts";
import { type Editor, isRead, type Probe } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { FLAGS } from "../record.ts";
import { spaceCode } from "../runtime.ts";

/** Each byte has a flag that says whether it has been written: beside a private variable, or in the group's shadow. */
const runtime = (before: number) => `
#define CLW_FLAGS(space) \\
CLW void clw_flags_##space(CLW_STATE, __##space uchar *flags, ulong bytes, int reads, int writes, uint site) { \\
  ulong set = 0; \\
  if (reads) for (ulong at = 0; at < bytes; at++) set += flags[at]; \\
  if (reads && set < (reads == 1 ? bytes : 1)) clw_fault(clw, site + (set != 0), 0, 0, 0, 0, 0); \\
  if (writes) for (ulong at = 0; at < bytes; at++) flags[at] = 1; \\
}
CLW_FLAGS(private)
CLW_FLAGS(global)

CLW void clw_touch(CLW_STATE, CLW_OBJECT object, ulong at, ulong bytes, int reads, int writes, uint site) {
  ulong offset = at - object->base;
  if (!bytes) return;
  if (object->flags) clw_flags_private(clw, object->flags + offset, bytes, reads, writes, site);
  else if (object->space != ${spaceCode("local")}) return;
  else if (object->shadow + offset + bytes > clw->local_bytes) clw_flag(clw, ${FLAGS.localUnshadowed});
  else clw_flags_global(clw, clw->local_shadow + ${before}UL * clw->local_bytes + object->shadow + offset, bytes, reads, writes, site);
}`;

const flagsName = (variable: Node) => `clw_written_${variable.start}_${variable.name}`;

/** Reads of local and private memory that nothing has written. */
export function uninitialised(program: WatchedProgram): Probe {
  const before = program.claimShadow("local", 1);
  const flagged = new Set<Node>();

  /** A jump may pass over a declaration, so such a variable's flags are declared at the function's start. */
  const canBeSkipped = (block: Node) =>
    block.parent?.kind === "SwitchStmt" || nodesIn(block).some(({ kind }) => kind === "LabelStmt");

  /** C allows it as long as the result is not used. */
  function endWithoutValue(body: Node, editor: Editor): string {
    const calls = program.nodes.filter((node) => program.helperOf(node)?.name === editor.function.name);
    const site = program.site({
      check: "uninitialised",
      node: editor.function,
      explain: (_, { item }) => ({
        message: `${editor.function.name} ends without returning a value in ${item()}`,
        severity: calls.every(isResultUsed) ? undefined : "warning",
      }),
    });
    return `${editor.spliced(body).slice(0, -1)} if (!clw->stop) clw_fault(clw, ${site}, 0, 0, 0, 0, 0); return 0; }`;
  }

  return {
    runtime: () => runtime(before),

    rule(node, editor) {
      const isBody = node.parent === editor.function && node.kind === "CompoundStmt";
      const mayEnd = isBody && editor.function.type.kind === "number" && node.children.at(-1)?.kind !== "ReturnStmt";
      return mayEnd && !program.isCollective(node) ? endWithoutValue(node, editor) : undefined;
    },

    declare(variable, editor) {
      const { type, children, isStatic, parent } = variable;
      const { kind } = innermost(type);
      if (type.space !== "private" || isStatic || !hasName(type) || kind === "other" || !parent?.parent)
        return undefined;
      // An unset pointer is made null, which the bounds find.
      if (type.kind === "pointer" || parent.children.some((sibling) => sibling.kind === "RecordDecl")) return undefined;
      const [name, isSet, isSkippable] = [flagsName(variable), children.length > 0, canBeSkipped(parent.parent)];
      if (isSkippable ? kind !== "number" : isSet) return undefined;
      flagged.add(variable);
      const declaration = `uchar ${name}[sizeof(${spell(type)})] = {0};`;
      if (!isSkippable) return declaration;
      editor.declarations.push(declaration);
      return `for (ulong clw_at = 0; clw_at < sizeof(${name}); clw_at++) ${name}[clw_at] = ${Number(isSet)};`;
    },

    describe: (variable, object) => (flagged.has(variable) ? `${object}.flags = ${flagsName(variable)}` : undefined),

    escape: (object, space) =>
      space === "global" ? undefined : `clw_touch(clw, &${object}, ${object}.base, ${object}.size, 0, 1, 0)`,

    observe({ node, mode, type, at, bytes, object, variable }) {
      if (type.space === "global" || type.space === "constant") return undefined;
      const isOwnStart = isRead(mode) && [...ancestorsOf(node)].some((above) => above === variable);
      if (variable && type.space === "private" && !flagged.has(variable) && !isOwnStart) return undefined;
      const isOverwritten =
        mode === "write" || mode === "atomicWrite" || /atom(ic)?_(xchg|exchange)/.test(program.builtinOf(node));
      const name = program.quote(node);
      const subject = node.kind === "CallExpr" ? `the memory of ${name} is read` : `${name} is read`;
      const explained = (message: (item: string) => string, severity?: "warning") =>
        program.site({
          check: "uninitialised",
          node,
          explain: (_, { item }) => ({ message: message(item()), severity }),
        });
      const site = isOverwritten ? 0 : explained((item) => `${subject} by ${item} while it is uninitialised`);
      if (isOwnStart) return `clw_fault(clw, ${site}, 0, 0, 0, 0, 0)`;
      // Code often fills three components and computes with all four.
      if (!isOverwritten) explained((item) => `${subject} by ${item} while a part of it is uninitialised`, "warning");
      // A struct has padding, so it is uninitialised only if all of it is.
      const reads = isOverwritten ? 0 : type.kind === "record" ? 2 : 1;
      return `clw_touch(clw, &${object}, (ulong)${at}, ${bytes}, ${reads}, ${Number(!isRead(mode))}, ${site})`;
    },
  };
}
