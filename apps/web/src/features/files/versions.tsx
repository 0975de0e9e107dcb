import { useState } from "react";
import { diskTextOf } from "@/state/disk/texts.ts";
import type { Version } from "@/state/drafts/draft.ts";
import { Button } from "@/ui/button.tsx";
import { DiffView } from "@/ui/code/diff-view.tsx";
import { useUi } from "@/ui/context.ts";
import { download } from "@/ui/download.ts";
import { Select } from "@/ui/fields.tsx";
import { Empty, formatTime, numbered } from "@/ui/pieces.tsx";
import { useDraft, usePage } from "../hooks.ts";

const REASONS: Record<Version["why"], string> = {
  mine: "yours, before the disk's was loaded",
  theirs: "the disk's, when you kept yours",
  deleted: "deleted here",
  replaced: "replaced",
  gone: "gone from disk",
};

function EarlierVersions() {
  const { files } = usePage();
  const { showDialog } = useUi();
  const draft = useDraft((current) => current);
  const { versions = [] } = draft;
  const [at, choose] = useState(versions.length - 1);
  const version = versions[at];
  if (!version)
    return (
      <Empty>A file's text is kept here when you delete or replace it, or choose between it and the disk's.</Empty>
    );
  const { name, text } = version;
  const now = diskTextOf(draft, name) ?? draft.document.files[name];
  const options = numbered(versions)
    .reverse()
    .map(([index, each]) => [String(index), `${each.name} · ${REASONS[each.why]} · ${formatTime(each.at)}`] as const);
  function restore() {
    showDialog();
    files.restore({ name, text });
  }
  return (
    <>
      <div className="dialog-body">
        <Select label="Version" value={String(at)} options={options} onChange={(index) => choose(Number(index))} />
      </div>
      <DiffView
        left={{ label: "Earlier", text }}
        right={typeof now === "string" ? { label: "Now", text: now } : { label: "Now: no such file", text: "" }}
      />
      <div className="dialog-actions below">
        <span className="muted">Restoring keeps the present text here too.</span>
        <Button onClick={() => download(name, text)}>Download</Button>
        <Button look="primary" disabled={now === text} onClick={restore}>
          Restore
        </Button>
      </div>
    </>
  );
}

export const versionsDialog = { title: "Earlier versions", content: <EarlierVersions />, isLarge: true };
