import type { ClDocument } from "@clplay/protocol";

/** The change to a document's prelude when a file gets a new name or, with none, leaves it. */
export function preludeAfter({ prelude }: ClDocument, old: string, name?: string): Pick<ClDocument, "prelude"> {
  const names = prelude?.flatMap((each) => (each === old ? (name ?? []) : each));
  return names ? { prelude: names.length > 0 ? [...new Set(names)] : undefined } : {};
}
