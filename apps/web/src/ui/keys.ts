const SLASH = 191;

/**
 * A key as shortcuts name it, in upper case if it is a letter. A Latin layout gives its own letters, wherever it has them.
 * In another script the key counts for what it is on a US keyboard, as it does for the browser's and the editor's shortcuts.
 */
export function keyOf({ key = "", code, keyCode }: Pick<KeyboardEvent, "key" | "code" | "keyCode">): string {
  if (key.length !== 1) return key;
  // The Russian full stop lies on the key with which the editor comments out.
  if (key === "." && keyCode === SLASH) return "/";
  if (/[ -~\p{Script=Latin}]/u.test(key)) return key.toUpperCase();
  return code === "Period" ? "." : code.replace(/^Key/, "");
}
