import type { CallOptions, EventsOf, ParamsOf } from "@clplay/protocol";
import type { Project } from "../project/includes.ts";

export interface RunOptions
  extends CallOptions<EventsOf<"run">>,
    Omit<ParamsOf<"run">, "device" | "document" | "workspace"> {
  /** For a binary: the project that it was built from. */
  source?: Project;
}
