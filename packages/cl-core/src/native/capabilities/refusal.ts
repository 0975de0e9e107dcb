import { describeStatus } from "@clplay/protocol/status";
import { OpenClError } from "../api.ts";

/** The status of a call that the driver refused. Any other error is thrown on. */
export function refusal(error: unknown): string {
  if (error instanceof OpenClError) return describeStatus(error.status);
  throw error;
}
