import { fromLatin1, toLatin1 } from "@clplay/protocol/base64";
import { badInput, ClplayError } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { withLineEndsOf } from "./line-ends.ts";

/** How a file was saved, so that it can be saved that way again. */
export interface TextFormat {
  bom: boolean;
  crlf: boolean;
  latin1: boolean;
  /** Where its lines do not all end in LF, or all in CRLF: the text as it was. */
  mixed?: string;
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
  const isMixed = crlf ? /\r(?!\n)|(?<!\r)\n/.test(text) : text.includes("\r");
  const format = { bom, crlf, latin1: utf8 === undefined, ...(isMixed && { mixed: text }) };
  return { text: text.replace(/\r\n?/g, "\n"), format };
}

const characterBeyond = (text: string, { latin1 }: TextFormat) =>
  latin1 ? /[\u0100-\u{10FFFF}]/u.exec(text)?.[0] : undefined;

/** Says why a file cannot keep its encoding, if it cannot. `encodeSource` then gives UTF-8. */
export function encodingProblem(name: string, text: string, format: TextFormat): string | undefined {
  const beyond = characterBeyond(text, format);
  return beyond && `${name} is not UTF-8, and cannot hold ${beyond} as it is.`;
}

export function encodeSource(text: string, format: TextFormat): Uint8Array<ArrayBuffer> {
  const { bom, crlf, latin1, mixed } = format;
  const usual = crlf ? "\r\n" : "\n";
  const lines = mixed === undefined ? text.replace(/\r?\n/g, usual) : withLineEndsOf(mixed, text, usual);
  const body = latin1 && !characterBeyond(text, format) ? fromLatin1(lines) : new TextEncoder().encode(lines);
  const bytes = new Uint8Array((bom ? 3 : 0) + body.length);
  if (bom) bytes.set([0xef, 0xbb, 0xbf]);
  bytes.set(body, bom ? 3 : 0);
  return bytes;
}
