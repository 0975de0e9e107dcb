import { baseName, normalize } from "@clplay/protocol/paths";
import { unwrapped } from "../text/unwrap.ts";
import { scanFileMacros, scanIncludes } from "./scan.ts";

/**
 * Tells whether one of these texts may include a file, by its path below their folder. It goes by the path's end, since
 * the folders to search are not known until a build.
 */
export function includedBy(texts: string[]): (path: string) => boolean {
  const direct = texts.map(unwrapped).flatMap(scanIncludes);
  const all = direct.some(({ form }) => form === "computed") ? [...direct, ...texts.flatMap(scanFileMacros)] : direct;
  const ends = new Set(
    all.flatMap(({ form, name }) => (form === "computed" ? [] : normalize(name).replace(/^(\.\.\/)+/, ""))),
  );
  const names = new Set([...ends].map(baseName));
  return (path) =>
    names.has(baseName(path)) && path.split("/").some((_, at, parts) => ends.has(parts.slice(at).join("/")));
}
