import { limits } from "@clplay/protocol/limits";
import type { Target } from "./catalog.ts";

export const reportOf = ({ pool, device }: Target, signal?: AbortSignal) =>
  pool.run("report", device, { doing: `describing ${device.name}`, timeoutSeconds: limits.buildSeconds, signal });
