import { sum } from "@clplay/experiment/data";
import { USUAL_MODEL } from "@clplay/experiment/profile";
import { ClplayError, type Diagnostic, type VariantResult } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import { countedLaunches, profilerFor } from "../profile/counts.ts";
import { faultInside } from "../run/apart.ts";
import type { Launchable, LaunchOptions } from "../run/launchable.ts";
import type { Watched } from "../run/watch/watch.ts";

export interface Inside {
  fault?: string;
  counts?: Pick<VariantResult, "flops" | "bytesRead" | "bytesWritten" | "countsAreExact">;
  diagnostics: Diagnostic[];
}

const note = (message: string): Diagnostic => ({ severity: "note", message });

/** Of the mean step, as the time is. */
function countsIn(watched: Watched): Inside {
  try {
    const all = countedLaunches(watched, USUAL_MODEL.lanes).map(({ counts }) => counts);
    const total = (of: "flops" | "bytesRead" | "bytesWritten") =>
      Math.round(sum(all.map((one) => one[of] / one.steps)));
    const doubt = all.find((one) => one.doubt)?.doubt;
    return {
      counts: {
        flops: total("flops"),
        bytesRead: total("bytesRead"),
        bytesWritten: total("bytesWritten"),
        countsAreExact: !doubt,
      },
      diagnostics: doubt ? [note(`Its counts are not exact. ${doubt}`)] : [],
    };
  } catch (error) {
    if (!(error instanceof ClplayError)) throw error;
    return { diagnostics: [note(error.message)] };
  }
}

/** One rewritten program both watches the bounds and counts. Where it cannot be had, the bounds alone may still be. */
export async function lookInside(
  engine: Engine,
  built: Launchable,
  { signal, timeoutSeconds }: LaunchOptions,
): Promise<Inside> {
  const counting = await faultInside(engine, built, { signal, timeoutSeconds, profilerFor: profilerFor(built, false) });
  const watched = "sighting" in counting.outcome ? counting.outcome : undefined;
  const { fault, reasons } = watched ? counting : await faultInside(engine, built, { signal, timeoutSeconds });
  if (fault) return { fault, diagnostics: [] };
  const { counts, diagnostics } = watched ? countsIn(watched) : { diagnostics: [note("It could not be counted.")] };
  return { counts, diagnostics: [...reasons.map((reason) => note(`Its bounds. ${reason}`)), ...diagnostics] };
}
