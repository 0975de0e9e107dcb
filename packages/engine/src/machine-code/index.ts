export { binaryForTarget, buildForTarget } from "./compile-only.ts";
export { machineCodeOf } from "./machine-code.ts";
export type { Subject } from "./subject.ts";
export { listTargets } from "./toolchains/index.ts";
export { describeCodeTools } from "./tools.ts";
