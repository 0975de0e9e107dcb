export { opaqueTypeProbe, withoutOpaqueTypedefs } from "./opaque-types.ts";
export { probesFor } from "./probes.ts";
