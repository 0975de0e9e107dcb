import { limits } from "../limits.ts";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Says why a name cannot be a document's file, if it cannot. Builds write these names below a private folder. */
export function fileNameProblem(name: string): string | undefined {
  if (name === "") return "a file needs a name";
  if (name.length > limits.fileNameCharacters) return `a file name has at most ${limits.fileNameCharacters} characters`;
  if (/[\p{Cc}\\:*?"<>|]/u.test(name)) return 'a file name cannot hold control characters or any of \\ : * ? " < > |';
  for (const part of name.split("/")) {
    if (/^[. ]*$/.test(part)) return 'a file name is a relative path with no empty, "." or ".." part';
    if (WINDOWS_DEVICE.test(part) || part === "__proto__") return `"${part}" is a reserved name`;
    if (new TextEncoder().encode(part).length > 255) return "a part of a file name has at most 255 bytes";
  }
  return undefined;
}

/** Finds a name that is both a file and the folder of another file. */
export function nameUsedAsFolder(names: string[]): string | undefined {
  const all = new Set(names);
  for (const name of names) {
    for (let slash = name.indexOf("/"); slash >= 0; slash = name.indexOf("/", slash + 1)) {
      if (all.has(name.slice(0, slash))) return name.slice(0, slash);
    }
  }
  return undefined;
}
