import type { BufferSpec, Parameter, Setup } from "@clplay/protocol";
import type { SetupEditor } from "@/state/setup/editor.ts";
import type { Place } from "@/state/setup/own.ts";

/** The user's settings, and the plan that is shown around them. */
export interface SetupView {
  own: Setup;
  planned: Setup;
  editor: SetupEditor;
}

export interface ArgumentProps {
  view: SetupView;
  place: Place;
  name: string;
  parameter?: Parameter;
  /** Tells a reference's fields from the run's own, as in " in the reference for out". */
  suffix: string;
}

export interface BufferFieldsProps {
  name: string;
  own: BufferSpec;
  planned: BufferSpec;
  isImage: boolean;
  set(changes: Partial<BufferSpec>): void;
}
