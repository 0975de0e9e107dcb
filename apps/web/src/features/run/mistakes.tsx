import { isMistake, type StrayField, strayFieldsOf, withStrayMended } from "@clplay/protocol";
import { useMemo } from "react";
import { Button } from "@/ui/button.tsx";
import { useDocument, usePage } from "../hooks.ts";

/** No panel shows a field that the format does not have, so this is the only place to mend one. */
export function MistakenFields() {
  const { drafts, messages, runs } = usePage();
  const document = useDocument((whole) => whole);
  const mistakes = useMemo(() => strayFieldsOf(document).filter(isMistake), [document]);
  function mend(stray: StrayField, name?: string) {
    try {
      drafts.edit(withStrayMended(document, stray, name));
      runs.set({ ended: undefined });
    } catch (error) {
      messages.report(error);
    }
  }
  return mistakes.map((stray) => (
    <div key={stray.path.join()} className="row padded">
      <code className="grow clipped">{stray.path.join(".")}</code>
      {stray.meant && <Button onClick={() => mend(stray, stray.meant)}>{`Rename to ${stray.meant}`}</Button>}
      <Button onClick={() => mend(stray)}>Remove</Button>
    </div>
  ));
}
