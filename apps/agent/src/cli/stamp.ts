import { sha256 } from "@clplay/engine/build/prepared-program";

/** The last line, so that the others keep their numbers. It shows later whether the file has been edited. */
export const stamped = (command: string, code: string) =>
  `${code}\n// Written by clplay ${command}: ${sha256(code).slice(0, 16)}\n`;

/** Git may have changed the line ends. A file with no stamp can go only if nothing would be lost with it. */
export function isUnedited(command: string, old: Buffer, code: string): boolean {
  const text = String(old).replaceAll("\r\n", "\n");
  return text === code || text === stamped(command, text.slice(0, -stamped(command, "").length));
}
