// Paths with forward slashes, as documents and `#include` spell them. The page needs them too, and has no node:path.

export const isAbsolute = (path: string) => /^([A-Za-z]:)?\//.test(path);

/** Resolves `.` and `..`. A relative path keeps the `..` that lead out of its folder; the folder itself is "". */
export function normalize(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}

export const resolve = (folder: string, path: string) =>
  normalize(isAbsolute(path) || folder === "" ? path : `${folder}/${path}`);

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), path.startsWith("/") ? 1 : 0));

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
    .replace(/^[-.]+|[-.]+$/g, "")
    .slice(0, 100) || "untitled";
