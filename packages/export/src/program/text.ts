const LABEL = /^.{0,200}/su;

export const shortened = (text: string) => LABEL.exec(text)?.[0] ?? "";

/** Text that is only printed, so it may be cut short and must not steer the terminal. */
export const printed = (text: string) => shortened(text).replace(/[\p{Cc}\p{Cf}]/gu, " ");

/** Text that cannot leave a comment. In C, a backslash or a trigraph at its end would take in the next line. */
export const remark = (text: string) => shortened(text).replace(/[^ -~\p{L}\p{N}]|[\\?]/gu, "_");

/** Puts empty lines between the groups that have lines. */
export const paragraphs = (groups: string[][], gap = [""]) =>
  groups.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? [...gap, ...lines] : lines));

/** Lays a list out in full lines. */
export function filled(items: string[], columns = 110): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + item.length < columns) lines[lines.length - 1] = `${last} ${item},`;
    else lines.push(`${item},`);
  }
  return lines;
}
