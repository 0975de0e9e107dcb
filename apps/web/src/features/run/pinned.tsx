import { formatOf } from "@clplay/cl-core/binaries";
import { agreementOf } from "@clplay/experiment/verdict";
import { isErrorOf } from "@clplay/protocol";
import type { Queries } from "@/state/queries.ts";
import { type Run, speedAgainst } from "@/state/runs.ts";
import { WithCode } from "@/ui/pieces.tsx";
import { useQuery } from "../hooks.ts";

const registersOf = ({ result }: Run) =>
  result.launches
    .flatMap(({ kernel }) => result.build.kernels.find(({ name }) => name === kernel)?.registers ?? [])
    .join(", ");

async function describeOutput(queries: Queries, { result }: Run, against: string, signal: AbortSignal) {
  const { buffers } = await queries.differences(result.runId ?? "", against, signal).catch((error) => {
    if (!isErrorOf(error, "notFound")) throw error;
    return { buffers: undefined };
  });
  if (!buffers) return "The output is not compared, since the agent no longer has the buffers of both runs.";
  const named = Object.entries(buffers).map(([name, one]) => [name, { ...one, against: "the pinned run" }]);
  const { outcome, reason } = agreementOf(result.buffers, Object.fromEntries(named));
  if (outcome === "passed") return "The output is the same.";
  return outcome === "failed" ? `The output changed. ${reason}` : reason;
}

/** Other binaries hold temporary names, and differ each time. */
async function describeBinary(queries: Queries, run: Run, pinned: Run): Promise<string | undefined> {
  const binaryOf = ({ result }: Run) => queries.binary(result.build.buildId);
  const before = await binaryOf(pinned);
  const { isText, name } = formatOf(before.bytes);
  return isText
    ? `The ${name} ${(await binaryOf(run)).record.binarySha256 === before.record.binarySha256 ? "is the same" : "changed"}.`
    : undefined;
}

export function AgainstPinned({ run, pinned }: { run: Run; pinned: Run }) {
  const output = useQuery(
    (queries, signal) => describeOutput(queries, run, pinned.result.runId ?? "", signal),
    [run, pinned],
  );
  const binary = useQuery((queries) => describeBinary(queries, run, pinned), [run, pinned]);
  const [now, before] = [registersOf(run), registersOf(pinned)];
  const speed = speedAgainst(run, pinned);
  return (
    <p className="callout">
      Against pinned run {pinned.number}:{" "}
      {speed ? <strong>{speed.text}</strong> : "times on the simulator are not compared"}
      {speed?.isWithinNoise && ", within noise"}. <WithCode text={output.value ?? output.error ?? ""} />{" "}
      {now && before && (now === before ? `Registers stay at ${now}. ` : `Registers went from ${before} to ${now}. `)}
      {binary.value}
    </p>
  );
}
