import { formatDuration } from "@clplay/experiment/data";
import type { ListedCapture } from "@clplay/protocol";
import { stemOf } from "@clplay/protocol/paths";
import { Button } from "@/ui/button.tsx";
import { useUi } from "@/ui/context.ts";
import { Select } from "@/ui/fields.tsx";
import { Banner, Scroller } from "@/ui/pieces.tsx";
import { useDocument, useDraft, usePage, useQuery } from "../hooks.ts";

const labelOf = ({ name, launches, deviceMs }: ListedCapture) =>
  launches && deviceMs
    ? `${stemOf(name)} · about ${formatDuration(deviceMs)} in ${launches === 1 ? "1 launch" : `${launches.toLocaleString("en")} launches`}`
    : stemOf(name);

/** The folder's captures, and what is known of the open one. */
export function CaptureBanner() {
  const { arrival } = usePage();
  const { showDialog } = useUi();
  const workspace = useDraft(({ disk }) => disk?.id);
  const capture = useDocument((document) => document.capture);
  const isCapture = capture !== undefined;
  const { value } = useQuery(
    (queries, signal) => (workspace && isCapture ? queries.captures(workspace, signal) : undefined),
    [workspace, isCapture],
  );
  const listed = value?.captures.some(({ id }) => id === workspace) ? value.captures : [];
  if (!capture || (listed.length === 0 && !capture.notes?.length)) return null;
  const log = (
    <Scroller label="The application's build log" className="dialog-body">
      <pre>{capture.log}</pre>
    </Scroller>
  );
  const showLog = () => showDialog({ title: "The application's build log", content: log });
  return (
    <Banner tone="info">
      {workspace && listed.length > 0 && (
        <>
          <strong>Captures</strong>
          <Select
            label="Capture"
            value={workspace}
            options={listed.map((one) => [one.id, labelOf(one)] as const)}
            onChange={(id) => arrival.openNamed(id, true)}
          />
        </>
      )}
      <span>{capture.notes?.join(" ") ?? "Run holds this launch against the application's own results."}</span>
      {capture.log && <Button onClick={showLog}>Its log…</Button>}
    </Banner>
  );
}
