import type { Diagnostic } from "@clplay/protocol";
import { clip } from "./limits.ts";
import type { Entry } from "./log/entry.ts";
import type { Group } from "./log/read-log.ts";
import type { Locator, Place } from "./places/locator.ts";
import { quotedIn } from "./places/token.ts";

const MAX_NOTES = 20;
/** A wrong call of a built-in gets a note for each of its dozens of overloads. */
const MAX_OUTSIDE_NOTES = 3;

function describeEntry({ severity, message, place, echo, width }: Entry, locator: Locator): Diagnostic {
  // PoCL renames the built-ins with macros.
  const text = clip(message.trim()).replaceAll("'_cl_", "'");
  const found = place && locator.locate(place, { echo, width, token: quotedIn(text) });
  const outside = place && !found && locator.describeOutside(place);
  return {
    severity: severity === "remark" ? "note" : severity,
    message: outside ? `${text} (in ${clip(outside)})` : text,
    ...found,
  };
}

function notesOf({ entry, notes }: Group): Entry[] {
  const { spelling } = entry;
  const spelled: Entry[] =
    spelling && !spelling.name.endsWith("_builtin_renames.h")
      ? [{ severity: "note", message: "expanded from a macro", place: spelling }]
      : [];
  // Tokens that `##` made lie in the scratch space, which nobody can open.
  return [...spelled, ...notes].filter(({ place }) => place?.name !== "<scratch space>");
}

/** An error or a warning in the user's terms, then its notes. `use` is where a missing symbol is used. */
export function describeGroup(group: Group, locator: Locator, use?: Place): Diagnostic[] {
  const { entry } = group;
  const diagnostics = [describeEntry(entry, locator)];
  if (use) diagnostics.push({ severity: "note", message: clip(`'${entry.symbol}' is used here`), ...use });

  const notes = notesOf(group);
  let outside = 0;
  const shown = notes
    .slice(0, MAX_NOTES)
    .map((note) => describeEntry(note, locator))
    .filter(({ file }) => file !== undefined || ++outside <= MAX_OUTSIDE_NOTES);
  diagnostics.push(...shown);
  const left = notes.length - shown.length;
  if (left > 0) diagnostics.push({ severity: "note", message: `the build log has ${left} more like this` });

  for (const include of (entry.includes ?? []).slice(-MAX_NOTES).reverse()) {
    const place = locator.locate(include, { isInclude: true });
    if (place) diagnostics.push({ severity: "note", message: "in the file included here", ...place });
  }
  return diagnostics;
}
