import { formatOf } from "@clplay/cl-core/binaries";
import { formatBytes } from "@clplay/protocol";
import { Button } from "@/ui/button.tsx";
import { BinaryView } from "@/ui/code/binary-view.tsx";
import { Empty, Failure } from "@/ui/pieces.tsx";
import { usePage, useQuery, useSlice, useVerdict } from "../hooks.ts";

export function BinaryBytes() {
  const { saving } = usePage();
  const verdict = useVerdict();
  const isBuilding = useSlice("builds", ({ attempt }) => attempt?.state === "building");
  const buildId = verdict?.ok ? verdict.buildId : undefined;
  const { value, error } = useQuery(
    (queries) => (buildId ? queries.binary(buildId).then((binary) => ({ ...binary, buildId })) : undefined),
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
        <Button disabled={!isCurrent} onClick={() => saving.binary(value.buildId, "header")}>
          Save as C header
        </Button>
        <Button
          disabled={!isCurrent}
          title="The device, driver, options and source hash, to keep beside the binary"
          onClick={() => saving.binary(value.buildId, "record")}
        >
          Save its record
        </Button>
      </div>
      <BinaryView bytes={value.bytes} />
    </>
  );
}
