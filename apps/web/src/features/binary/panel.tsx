import { formatOf } from "@clplay/cl-core/binaries";
import { formatBytes } from "@clplay/protocol";
import { call } from "@/agent/connection.ts";
import { useRemote } from "@/agent/use-remote.ts";
import { Button } from "@/ui/button.tsx";
import { reporting } from "@/ui/notices.tsx";
import { Empty, Failure } from "@/ui/pieces.tsx";
import { useBuild, useVerdict } from "../build/store.ts";
import { downloadBinary } from "./download.ts";
import { BinaryView } from "./view.tsx";

export function BinaryPanel() {
  const verdict = useVerdict();
  const isBuilding = useBuild(({ attempt }) => attempt?.state === "building");
  const buildId = verdict?.ok ? verdict.buildId : undefined;
  // Not cancelled when the text changes: that would kill the warm worker that the next build needs.
  const { value, error } = useRemote(
    () => (buildId ? call("binary", { buildId }).then((binary) => ({ ...binary, buildId })) : undefined),
    [buildId],
  );
  if (!buildId && !(isBuilding && value)) return <Empty>The driver's binary shows here once the source builds.</Empty>;
  if (error) return <Failure>{error}</Failure>;
  if (!value) return <Empty>Asking the driver for the binary…</Empty>;
  const isCurrent = value.buildId === buildId;
  return (
    <>
      <div className="row padded">
        <span className="grow">
          <strong>{formatOf(value.bytes).name}</strong>, {formatBytes(value.bytes.length)}
          {!isCurrent && <span className="muted"> (of an earlier text)</span>}
        </span>
        <Button disabled={!isCurrent} onClick={reporting(() => downloadBinary(value.buildId, "header"))}>
          Save as C header
        </Button>
        <Button
          disabled={!isCurrent}
          title="The device, driver, options and source hash, to keep beside the binary"
          onClick={reporting(() => downloadBinary(value.buildId, "record"))}
        >
          Save its record
        </Button>
      </div>
      <BinaryView bytes={value.bytes} />
    </>
  );
}
