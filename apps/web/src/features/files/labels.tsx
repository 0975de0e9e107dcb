import { CircleX, TriangleAlert } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { diskTextOf, isOnDisk } from "@/state/disk/texts.ts";
import { shownFilesOf, troublesOf } from "@/state/files/list.ts";
import { useDocument, useDraft, useSlice, useUnusedFiles } from "../hooks.ts";

const ICONS = {
  error: <CircleX size={13} className="bad" aria-hidden />,
  warning: <TriangleAlert size={13} className="warn" aria-hidden />,
};

/** The files, and how the tabs and the list show each. */
export function useFileLabels() {
  const names = useDocument(useShallow(shownFilesOf));
  const unsaved = useDraft(
    useShallow((draft) => names.filter((name) => diskTextOf(draft, name) !== undefined && !isOnDisk(draft, name))),
  );
  const unused = useUnusedFiles();
  const main = useDocument((document) => document.main);
  const prelude = useDocument(useShallow((document) => document.prelude ?? []));
  const troubles = useSlice(
    "marks",
    useShallow(({ diagnostics }) => troublesOf(diagnostics)),
  );
  function labelOf(name: string) {
    const trouble = troubles[name];
    const content = (
      <>
        <span className={unused.has(name) ? "clipped unused" : "clipped"}>{name}</span>
        {name === main && names.length > 1 && <span className="tag">main</span>}
        {prelude.includes(name) && (
          <span className="tag">prelude{prelude.length > 1 && ` ${prelude.indexOf(name) + 1}`}</span>
        )}
        {unsaved.includes(name) && <span className="unsaved" role="img" aria-label="not saved" />}
        {trouble && ICONS[trouble]}
      </>
    );
    return { content, description: trouble && `has ${trouble}s` };
  }
  return { names, labelOf };
}
