import { messageOf } from "@clplay/protocol";
import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Draft, timeOf } from "@/state/drafts/draft.ts";
import type { Stored } from "@/state/drafts/storage.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { download } from "@/ui/download.ts";
import { Empty, Failure, formatTime, plural, WithCode } from "@/ui/pieces.tsx";
import { usePage, useQuery } from "../hooks.ts";

function summaryOf(draft: Draft): string {
  const { document, editedAt, consent, disk, origin } = draft;
  const text = document.files[document.main];
  const kernels =
    typeof text === "string" ? [...text.matchAll(/kernel\s+void\s+(\w+)/g)].slice(0, 3).map(([, name]) => name) : [];
  return [
    `${editedAt === undefined ? "Not edited since" : "Edited"} ${formatTime(timeOf(draft))}`,
    plural(Object.keys(document.files).length, "file"),
    kernels.join(", "),
    consent && "from a link",
    disk && !origin && "from disk",
  ]
    .filter(Boolean)
    .join(" · ");
}

function Entry({ row, change }: { row: Stored & { isOpen: boolean }; change(action: () => unknown): void }) {
  const { drafts, storage, arrival } = usePage();
  const { showDialog, reporting } = useUi();
  const { id, draft, isOpen, isDeleted } = row;
  const open = reporting(async () => {
    showDialog();
    await arrival.openStored(id);
  });
  return (
    <li>
      {row.draft ? (
        <button type="button" className="recent-open" onClick={open}>
          <strong>
            {row.draft.document.main}
            {row.draft.copyOf && <span className="tag">copy</span>}
            {isOpen && <span className="tag">{id === drafts.current().id ? "open here" : "open in another tab"}</span>}
          </strong>
          {row.draft.origin && <span>{row.draft.origin}</span>}
          <span className="muted">{summaryOf(row.draft)}</span>
        </button>
      ) : (
        <>
          <span className="recent-open failure">
            Cannot be opened. <WithCode text={row.problem} />
          </span>
          <IconButton
            label="Download it as it is stored"
            icon={Download}
            onClick={() => download("stored-work.json", JSON.stringify(row.raw))}
          />
        </>
      )}
      {isDeleted ? (
        <>
          <Button onClick={() => change(() => storage.restore(id))}>Restore</Button>
          {/* The second half of a double click would hit the row that has moved up. */}
          <Button look="quiet" onClick={({ detail }) => detail < 2 && change(() => storage.removeForGood(id))}>
            Delete for good
          </Button>
        </>
      ) : (
        <IconButton
          label={`Delete ${draft?.document.main ?? "it"}`}
          icon={Trash2}
          disabled={isOpen}
          onClick={() => change(() => storage.remove(id))}
        />
      )}
    </li>
  );
}

function RecentWork() {
  const { storage } = usePage();
  const [lastChange, setLastChange] = useState<{ failure?: string }>({});
  const { value: all, error } = useQuery(storage.rows, [lastChange]);
  // A notice would lie behind the dialog.
  const change = (action: () => unknown) =>
    Promise.resolve(action()).then(
      () => setLastChange({}),
      (problem) => setLastChange({ failure: messageOf(problem) }),
    );
  const entries = (deleted: boolean) =>
    (all ?? [])
      .filter((row) => row.isDeleted === deleted)
      .map((row) => <Entry key={row.id} row={row} change={change} />);
  return (
    <div className="dialog-body">
      {error && <Failure>The browser's storage cannot be read: {error}</Failure>}
      {lastChange.failure && <Failure>{lastChange.failure}</Failure>}
      {all?.length === 0 && <Empty>Documents that you edit are kept here, in this browser.</Empty>}
      <ul className="recent" aria-label="Stored">
        {entries(false)}
      </ul>
      {entries(true).length > 0 && (
        <>
          <h3 className="caption">Deleted</h3>
          <ul className="recent" aria-label="Deleted">
            {entries(true)}
          </ul>
        </>
      )}
    </div>
  );
}

export const recentDialog = { title: "Recent work", content: <RecentWork /> };
