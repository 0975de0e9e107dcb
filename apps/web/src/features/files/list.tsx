import { useMemo } from "react";
import { sortedFiles } from "@/state/files/list.ts";
import { useDraft, usePage } from "../hooks.ts";
import { useFileLabels } from "./labels.tsx";

const intoView = (row: HTMLElement | null) => void row?.scrollIntoView({ block: "nearest" });

/** Radio buttons are one stop for the Tab key, however many files there are. */
export function FileList() {
  const { drafts } = usePage();
  const { names, labelOf } = useFileLabels();
  const active = useDraft((draft) => draft.activeFile);
  const sorted = useMemo(() => sortedFiles(names), [names]);
  if (names.length < 2) return null;
  return (
    <nav className="column side file-list" aria-label="All files">
      <div className="bar">
        <h2>Files</h2>
        <span className="tag">{names.length}</span>
      </div>
      <div className="scroller">
        {sorted.map((name) => {
          const { content, description } = labelOf(name);
          return (
            <label key={name} title={name} ref={name === active ? intoView : undefined}>
              <input
                type="radio"
                name="file"
                aria-description={description}
                checked={name === active}
                onChange={() => drafts.update({ activeFile: name })}
              />
              {content}
            </label>
          );
        })}
      </div>
    </nav>
  );
}
