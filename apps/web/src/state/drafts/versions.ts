import { diskTextOf } from "../disk/texts.ts";
import type { Draft, Version } from "./draft.ts";

type Texts = [name: string, text: string][];

/** The list only grows, so a text that is on it stays for as long as the draft does. */
export function withVersions(draft: Draft, texts: Texts, why: Version["why"]): Draft {
  const { versions = [] } = draft;
  const added = texts
    .filter(([name, text]) => text !== "" && !versions.some((old) => old.name === name && old.text === text))
    .map(([name, text]) => ({ name, text, why, at: Date.now() }));
  return added.length === 0 ? draft : { ...draft, versions: [...versions, ...added] };
}

/** Keeps as earlier versions those of the texts that the draft no longer holds, under any name. */
export function keeping(texts: Texts, draft: Draft, why: Version["why"]): Draft {
  const held = new Set(Object.values(draft.document.files));
  const displaced = texts.filter(([name, text]) => !held.has(text) && diskTextOf(draft, name) !== text);
  return withVersions(draft, displaced, why);
}
