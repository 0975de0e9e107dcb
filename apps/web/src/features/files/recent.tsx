import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Draft } from "@/state/drafts/draft.ts";
import type { Stored } from "@/state/drafts/storage.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { download } from "@/ui/download.ts";
import { Empty, Failure, plural } from "@/ui/pieces.tsx";
import { usePage, useQuery } from "../hooks.ts";

function summaryOf({ document, savedAt, consent, disk }: Draft): string {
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
  const { drafts, storage, autosave } = usePage();
  const { showDialog, reporting } = useUi();
  const [isAsking, setIsAsking] = useState(false);
  const { id, draft } = stored;
  const isOpen = id === drafts.current().id;
  const open = reporting(async () => {
    showDialog();
    // Another tab may have changed it since the list was read.
    const latest = isOpen ? undefined : ((await storage.read(id))?.draft ?? draft);
    if (latest) await autosave.open({ ...latest, link: undefined });
  });
  return (
    <li>
      {stored.draft ? (
        <button type="button" className="recent-open" onClick={open}>
          <strong>
            {stored.draft.document.main}
            {isOpen && " (open here)"}
          </strong>
          <span className="muted">{summaryOf(stored.draft)}</span>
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
        <Button onClick={() => storage.remove(id).then(onDeleted)}>Delete for good</Button>
      ) : (
        <IconButton
          label={`Delete ${draft?.document.main ?? "it"}`}
          icon={Trash2}
          disabled={isOpen}
          onClick={() => setIsAsking(true)}
        />
      )}
    </li>
  );
}

function RecentWork() {
  const { storage } = usePage();
  const [deletions, setDeletions] = useState(0);
  const { value: all, error } = useQuery(storage.list, [deletions]);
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

export const recentDialog = { title: "Recent work", content: <RecentWork /> };
