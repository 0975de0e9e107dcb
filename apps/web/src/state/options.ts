import type { ClDocument } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { withDefines, withOptions } from "@clplay/source/options";
import type { Drafts } from "./drafts/current.ts";

/** Edits of the build options and the Defines table. Where both set a macro, the user's last edit holds. */
export function createOptionsEditor({ drafts }: { drafts: Drafts }) {
  let typing: { from: ClDocument; to: ClDocument } | undefined;

  /** Each key counts from where the typing began: on its way to -DNAME it passes -DN, whose row must get its value back. */
  function type(options: string): void {
    const now = drafts.document();
    const from = typing && typing.to.options === now.options && typing.to.defines === now.defines ? typing.from : now;
    drafts.typeIn(withOptions(from, options));
    typing = { from, to: drafts.document() };
  }

  function setTable(defines: Record<string, string>): void {
    const { options, defines: old } = drafts.document();
    const changed = Object.entries(defines).filter(([name, value]) => entryOf(old, name)?.toString() !== value);
    drafts.edit(withDefines({ options, defines }, Object.fromEntries(changed)));
  }

  drafts.onSwitch(() => {
    typing = undefined;
  });

  return { type, setTable };
}
