import type { Probe } from "./probe.ts";
import { alignment } from "./probes/alignment.ts";
import { arithmetic } from "./probes/arithmetic.ts";
import { bounds } from "./probes/bounds.ts";
import { copies } from "./probes/copies.ts";
import { coverage } from "./probes/coverage.ts";
import { divergence } from "./probes/divergence.ts";
import { images } from "./probes/images.ts";
import { races } from "./probes/races.ts";
import { touches } from "./probes/touches.ts";
import { uninitialised } from "./probes/uninitialised.ts";
import type { WatchedProgram } from "./program.ts";

export { type Finding, findingsOf } from "./findings.ts";
export { type Overrun, type WatchCheck, watchChecks } from "./probe.ts";
export type { WatchedProgram } from "./program.ts";
export { type Reach, reachOf } from "./reach.ts";
export { type Rewritten, rewrite } from "./rewrite.ts";
export { Tracing } from "./trace/probe.ts";

export const boundsProbes = (program: WatchedProgram): Probe[] => [
  bounds(program),
  touches(program),
  images(program),
  coverage(program),
];

export const raceProbes = (program: WatchedProgram): Probe[] => [
  ...boundsProbes(program),
  copies(program),
  races(program),
];

export function checkProbes(program: WatchedProgram): Probe[] {
  const others = [
    ...boundsProbes(program),
    alignment(program),
    copies(program),
    races(program),
    uninitialised(program),
    arithmetic(program),
  ];
  return [divergence(program, others), ...others];
}
