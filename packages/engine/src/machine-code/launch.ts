import { scopeOf } from "@clplay/experiment/expression";
import { sizeOf, withLocalSize } from "@clplay/experiment/plan";
import type { LaunchSizes } from "@clplay/jobs/table";
import { type Device, isErrorOf } from "@clplay/protocol";
import { optionsOf } from "@clplay/source/options";
import type { Subject } from "./subject.ts";

/** The sizes of a kernel's first launch. Sizes that cannot be worked out are a fault for a run to tell of. */
export function launchOf({ project, launches }: Subject, kernel: string, device?: Device): Partial<LaunchSizes> {
  const launch = launches?.find((each) => (each.kernel ?? kernel) === kernel);
  try {
    const defines = scopeOf(optionsOf(project.document, device).defines);
    const local = launch?.local?.map((size) => sizeOf(size, defines));
    const scope = withLocalSize(defines, local);
    const global = launch?.global?.map((size) => sizeOf(size, scope));
    return { global, local, offset: launch?.offset?.map((size) => sizeOf(size, scope, 0)) };
  } catch (error) {
    if (isErrorOf(error, "invalidParams")) return {};
    throw error;
  }
}
