import type { Diagnostic } from "@clplay/protocol";
import type { Node } from "../tree/nodes.ts";
import type { Place } from "../tree/source-map.ts";
import type { WatchCheck } from "./probe.ts";
import type { WatchedProgram } from "./program.ts";
import { type Fault, type Geometry, globalIdOf } from "./record.ts";

export interface Finding {
  check: WatchCheck;
  diagnostic: Diagnostic;
  /** The other place of a race. */
  note?: Diagnostic;
}

const lineKey = ({ file, line }: Place) => `${file}:${line}`;

/** A bad access is turned elsewhere, and a race reads too early, so each explains what else is found on its lines. */
const EXPLAINS: Partial<Record<WatchCheck, WatchCheck[]>> = {
  races: ["bounds", "alignment"],
  uninitialised: ["bounds", "alignment", "races"],
};

/** Puts a record's faults into words, in the order of the source. Those of one kind at one place are folded. */
export function findingsOf(
  program: WatchedProgram,
  faults: Fault[],
  launches: Geometry[],
  placeOf: (node: Node) => Place,
): Finding[] {
  const hasSeveralKernels = new Set(launches.map(({ kernel }) => kernel)).size > 1;
  const folded = new Map<string, Finding & { start: number }>();
  for (const fault of faults) {
    const [site, launch] = [program.sites[fault.site], launches[fault.launch]];
    // A wild write can reach the record too.
    if (!site || !launch) continue;
    const place = placeOf(site.node);
    const { related, severity, message, hint } = site.explain(fault.details, {
      item(item = fault.item) {
        const id = globalIdOf(item, launch);
        return `work-item ${id.length > 1 ? `(${id.join(", ")})` : id[0]}`;
      },
      lineOf(node) {
        const { file, line } = placeOf(node);
        return file === place.file ? `line ${line}` : `${file}:${line}`;
      },
      objectName: (id) => program.objectNames[id] ?? "",
    });
    const when = [hasSeveralKernels && `in ${launch.kernel}`, fault.step > 0 && `at step ${fault.step}`].filter(
      Boolean,
    );
    const note = related && { severity: "note" as const, message: related.message, ...placeOf(related.node) };
    // Either access of a race can be the one that comes second.
    const places = [place, ...(note ? [note] : [])].map((one) => `${lineKey(one)}:${one.column}`).sort();
    const key = [site.check, severity, ...places].join();
    const earlier = folded.get(key)?.diagnostic;
    if (earlier) earlier.count = (earlier.count ?? 1) + fault.count;
    else {
      const diagnostic: Diagnostic = {
        severity: severity ?? "error",
        message: when.length > 0 ? `${message} (${when.join(", ")})` : message,
        ...place,
        hint,
        count: fault.count > 1 ? fault.count : undefined,
        workItem: { item: globalIdOf(fault.item, launch), launch: fault.launch, step: fault.step },
      };
      folded.set(key, { check: site.check, diagnostic, note, start: site.node.start });
    }
  }
  const all = [...folded.values()].sort((a, b) => a.start - b.start);
  const linesOf = ({ diagnostic, note }: Finding) => [diagnostic, ...(note ? [note] : [])].map(lineKey);
  const isExplained = (finding: Finding) =>
    all.some(
      (other) =>
        EXPLAINS[finding.check]?.includes(other.check) &&
        linesOf(other).some((line) => linesOf(finding).includes(line)),
    );
  return all.filter((finding) => !isExplained(finding));
}
