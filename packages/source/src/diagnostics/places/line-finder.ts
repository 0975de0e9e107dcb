import { baseName } from "@clplay/protocol/paths";
import { Locator } from "./locator.ts";
import type { Sources } from "./sources.ts";

/** Turns the places in a compiler's line table into the user's. A place outside their files gives nothing. */
export function lineFinder(sources: Sources, followsLineDirectives: boolean) {
  const locator = new Locator(sources, followsLineDirectives);
  const found = new Map<string, { file: string; line: number } | undefined>();
  function find(path: string, line: number) {
    // A line table puts the working folder in front of every name, also of `<kernel>` and of one that `#line` gave.
    const place = locator.locate({ name: path, line, column: 0 }) ?? findByOwnName(baseName(path), line);
    return place?.file !== undefined && place.line !== undefined ? { file: place.file, line: place.line } : undefined;
  }
  const findByOwnName = (name: string, line: number) =>
    Object.hasOwn(sources.files, name) ? undefined : locator.locate({ name, line, column: 0 });
  return ({ name, line }: { name: string; line: number }) => {
    const key = `${line} ${name}`;
    if (!found.has(key)) found.set(key, find(name, line));
    return found.get(key);
  };
}
