import { useEffect } from "react";
import { useShallow } from "zustand/react/shallow";
import { problemsOfReadData } from "@/state/disk/data.ts";
import { diskTextOf } from "@/state/disk/texts.ts";
import { describeFiles } from "@/state/portable.ts";
import { Button } from "@/ui/button.tsx";
import { DiffView } from "@/ui/code/diff-view.tsx";
import { useUi } from "@/ui/context.ts";
import { Banner } from "@/ui/pieces.tsx";
import { useDraft, usePage, useSlice } from "../hooks.ts";

function Choices({ name, text }: { name: string; text: string }) {
  const { keepMine, takeFromDisk } = usePage().disk;
  return (
    <>
      <Button onClick={() => keepMine(name, text)}>Keep my version</Button>
      <Button onClick={() => takeFromDisk(name, text)}>Load from disk</Button>
    </>
  );
}

/** It follows the disk while it is open, and closes when the conflict has ended. */
function BothSides({ name }: { name: string }) {
  const { showDialog } = useUi();
  const mine = useDraft((draft) => diskTextOf(draft, name) ?? "");
  const text = useSlice("disk", ({ conflicts }) => conflicts[name]);
  useEffect(() => {
    if (text === undefined) showDialog();
  }, [text, showDialog]);
  if (text === undefined) return null;
  return (
    <>
      <DiffView left={{ label: "My version", text: mine }} right={{ label: "On disk", text }} />
      <div className="dialog-actions below">
        <span className="muted">The other version is kept under File, Earlier versions.</span>
        <Choices name={name} text={text} />
      </div>
    </>
  );
}

export function DiskBanner() {
  const { showDialog } = useUi();
  const { conflicts, dataProblems, isDetached } = useSlice("disk");
  const unreadable = useDraft(useShallow(({ document }) => problemsOfReadData(document, dataProblems)));
  const missing = useDraft(
    useShallow((draft) => draft.disk?.missing?.filter((name) => diskTextOf(draft, name) !== undefined) ?? []),
  );
  const compare = (name: string) =>
    showDialog({ title: `Two versions of ${name}`, content: <BothSides name={name} />, isLarge: true });
  return (
    <>
      {isDetached && (
        <Banner tone="warning">
          <span>
            This agent was started without these files, so the page no longer follows them on disk. Open them with{" "}
            <code>clplay FILE</code> again; your edits are kept.
          </span>
        </Banner>
      )}
      {missing.length > 0 && (
        <Banner tone="warning">
          <span>
            No longer on disk: <strong>{describeFiles(missing)}</strong>. The page builds its own copy, which Save
            writes back.
          </span>
        </Banner>
      )}
      {unreadable.length > 0 && (
        <Banner tone="warning">
          <span>
            {unreadable.join(" ")} Nothing runs until that is mended, or Arguments has other data in its place.
          </span>
        </Banner>
      )}
      {Object.entries(conflicts).map(([name, text]) => (
        <Banner key={name} tone="warning">
          <span>
            <strong>{name}</strong> has changed on disk, and has unsaved edits here.
          </span>
          <Button onClick={() => compare(name)}>Compare…</Button>
          <Choices name={name} text={text} />
        </Banner>
      ))}
    </>
  );
}
