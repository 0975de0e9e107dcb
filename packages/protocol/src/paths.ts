// Paths with forward slashes, as documents and `#include` spell them. The page needs them too, and has no node:path.

/** Only on Windows is `//server/share` a root. Elsewhere a doubled slash means no more than one. */
const shareOf = (path: string) =>
  globalThis.process?.platform === "win32" ? /^\/\/[^/]+\/[^/]+/.exec(path)?.[0].concat("/") : undefined;

const rootOf = (path: string) => shareOf(path) ?? /^([A-Za-z]:)?\//.exec(path)?.[0] ?? "";

export const isAbsolute = (path: string) => rootOf(path) !== "";

/** Resolves `.` and `..`. A relative path keeps the `..` that lead out of its folder; the folder itself is "". */
export function normalize(path: string): string {
  const root = rootOf(path);
  const parts: string[] = [];
  for (const part of path.slice(root.length).split("/")) {
    // Nothing lies above the root. A `..` kept there would lead out of the folder that a build copies headers to.
    if (part === ".." && (root || (parts.length > 0 && parts.at(-1) !== ".."))) parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return root + parts.join("/");
}

export const resolve = (folder: string, path: string) =>
  normalize(isAbsolute(path) || folder === "" ? path : `${folder.replace(/\/$/, "")}/${path}`);

/** The way from a folder to a path, both normalised and from the same root. */
export function relative(folder: string, path: string): string {
  const [from, to] = [folder.split("/").filter(Boolean), path.split("/").filter(Boolean)];
  const shared = [...from, ""].findIndex((part, at) => part !== to[at]);
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
}

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), rootOf(path).length));

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** In lower case, without the dot. */
export const extensionOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

export const stemOf = (path: string) => baseName(path).replace(/(\.clplay)?\.[^.]+$/i, "");

/** Whether a normalised path leads out of the folder that it is relative to. */
export const leavesFolder = (path: string) => isAbsolute(path) || path === ".." || path.startsWith("../");

/** Makes any text fit for a file name on every system. */
export const safeName = (text: string) =>
  text
    .replace(/\((R|TM)\)/gi, "")
    .replace(/[^\p{L}\p{N}_.-]+/gu, "-")
    .replace(/^[-.]+/, "")
    .slice(0, 100)
    .replace(/[-.]+$/, "") || "untitled";
