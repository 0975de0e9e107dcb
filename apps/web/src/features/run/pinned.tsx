import { formatOf } from "@clplay/cl-core/binaries";
import { describeOutput } from "@/state/pinned-output.ts";
import type { Queries } from "@/state/queries.ts";
import { type Run, speedAgainst } from "@/state/runs.ts";
import { WithCode } from "@/ui/pieces.tsx";
import { useQuery } from "../hooks.ts";

const registersOf = ({ result }: Run) =>
  result.launches
    .flatMap(({ kernel }) => result.build.kernels.find(({ name }) => name === kernel)?.registers ?? [])
    .join(", ");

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
    (queries, signal) => describeOutput(queries, run.result, pinned.result, signal),
    [run, pinned],
  );
  const binary = useQuery((queries) => describeBinary(queries, run, pinned), [run, pinned]);
  const [now, before] = [registersOf(run), registersOf(pinned)];
  const speed = speedAgainst(run, pinned);
  return (
    <p className="callout">
      Against pinned run {pinned.number}:{" "}
      {speed ? <strong>{speed.text}</strong> : "times on the simulator are not compared"}
      {speed?.doubt && `, ${speed.doubt}`}. <WithCode text={output.value ?? output.error ?? ""} />{" "}
      {now && before && (now === before ? `Registers stay at ${now}. ` : `Registers went from ${before} to ${now}. `)}
      {binary.value}
    </p>
  );
}
