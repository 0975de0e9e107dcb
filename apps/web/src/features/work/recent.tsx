import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { useRemote } from "@/agent/use-remote.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { closeDialog, showDialog } from "@/ui/dialog.tsx";
import { download } from "@/ui/download.ts";
import { reporting } from "@/ui/notices.tsx";
import { Empty, Failure, plural } from "@/ui/pieces.tsx";
import { openWork } from "./autosave.ts";
import { deleteWork, listWork, readWork, type Stored } from "./storage.ts";
import { currentWork } from "./store.ts";
import type { Work } from "./work.ts";

function summaryOf({ document, savedAt, consent, disk }: Work): string {
  const text = document.files[document.main];
  const kernels =
    typeof text === "string" ? [...text.matchAll(/kernel\s+void\s+(\w+)/g)].slice(0, 3).map(([, name]) => name) : [];
  const when = new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [
    when,
    plural(Object.keys(document.files).length, "file"),
    kernels.join(", "),
    consent && "from a link",
    disk && "from disk",
  ]
    .filter(Boolean)
    .join(" · ");
}

function Entry({ stored, onDeleted }: { stored: Stored; onDeleted(): void }) {
  const [isAsking, setIsAsking] = useState(false);
  const { id, work } = stored;
  const isOpen = id === currentWork().id;
  const open = reporting(async () => {
    closeDialog();
    // Another tab may have changed it since the list was read.
    const latest = isOpen ? undefined : ((await readWork(id))?.work ?? work);
    if (latest) await openWork({ ...latest, link: undefined });
  });
  return (
    <li>
      {stored.work ? (
        <button type="button" className="recent-open" onClick={open}>
          <strong>
            {stored.work.document.main}
            {isOpen && " (open here)"}
          </strong>
          <span className="muted">{summaryOf(stored.work)}</span>
        </button>
      ) : (
        <>
          <span className="recent-open failure">Cannot be opened. {stored.problem}</span>
          <IconButton
            label="Download it as it is stored"
            icon={Download}
            onClick={() => download("stored-work.json", JSON.stringify(stored.raw))}
          />
        </>
      )}
      {isAsking ? (
        <Button onClick={reporting(() => deleteWork(id).then(onDeleted))}>Delete for good</Button>
      ) : (
        <IconButton
          label={`Delete ${work?.document.main ?? "it"}`}
          icon={Trash2}
          disabled={isOpen}
          onClick={() => setIsAsking(true)}
        />
      )}
    </li>
  );
}

function RecentWork() {
  const [deletions, setDeletions] = useState(0);
  const { value: all, error } = useRemote(listWork, [deletions]);
  return (
    <div className="dialog-body">
      {error && <Failure>The browser's storage cannot be read: {error}</Failure>}
      {all?.length === 0 && <Empty>Documents that you edit are kept here, in this browser.</Empty>}
      <ul className="recent">
        {all?.map((stored) => (
          <Entry key={stored.id} stored={stored} onDeleted={() => setDeletions(deletions + 1)} />
        ))}
      </ul>
    </div>
  );
}

export const showRecentWork = () => showDialog({ title: "Recent work", content: <RecentWork /> });
