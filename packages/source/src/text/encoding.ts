import { fromLatin1, toLatin1 } from "@clplay/protocol/base64";
import { badInput, ClplayError } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";

/** How a file was saved, so that it can be saved that way again. */
export interface TextFormat {
  bom: boolean;
  crlf: boolean;
  latin1: boolean;
}

export const plainFormat: TextFormat = { bom: false, crlf: false, latin1: false };

const count = (text: string, part: string) => text.split(part).length - 1;

function asUtf8(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Reads a source file. The text has no BOM, and its lines end in LF. */
export function decodeSource(bytes: Uint8Array, name: string): { text: string; format: TextFormat } {
  if (bytes.length > limits.sourceBytes) {
    throw new ClplayError(
      "limit",
      `${name} is over the limit of ${formatBytes(limits.sourceBytes)} for a source file.`,
    );
  }
  return decodeText(bytes, name);
}

/** The same for a text with a limit of its own, such as a document. */
export function decodeText(bytes: Uint8Array, name: string): { text: string; format: TextFormat } {
  if (bytes.includes(0)) throw badInput(`${name} has NUL bytes: it is UTF-16, or not text. Save it as UTF-8.`);
  const bom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  const body = bytes.subarray(bom ? 3 : 0);
  const utf8 = asUtf8(body);
  // Latin-1 has a character for every byte, so saving gives back whatever was not UTF-8.
  const text = utf8 ?? toLatin1(body);
  const crlf = count(text, "\r\n") * 2 > count(text, "\n");
  return { text: text.replace(/\r\n?/g, "\n"), format: { bom, crlf, latin1: utf8 === undefined } };
}

export function encodeSource(text: string, { bom, crlf, latin1 }: TextFormat): Uint8Array<ArrayBuffer> {
  const lines = text.replace(/\r?\n/g, crlf ? "\r\n" : "\n");
  const body = latin1 && !/[\u0100-\uFFFF]/.test(text) ? fromLatin1(lines) : new TextEncoder().encode(lines);
  const bytes = new Uint8Array((bom ? 3 : 0) + body.length);
  if (bom) bytes.set([0xef, 0xbb, 0xbf]);
  bytes.set(body, bom ? 3 : 0);
  return bytes;
}
