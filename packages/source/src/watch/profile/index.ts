export { type AccessFacts, type DecisionFacts, factsOf, type LaunchFacts, type Request } from "./facts.ts";
export { Profiler } from "./probes.ts";
