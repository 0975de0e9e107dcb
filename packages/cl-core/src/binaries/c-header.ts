import type { BinaryRecord } from "@clplay/protocol";
import { stemOf } from "@clplay/protocol/paths";

/** A C string literal. Octal escapes cannot swallow the digit after them, and `?` is escaped against trigraphs. */
export const cString = (text: string) =>
  `"${Array.from(new TextEncoder().encode(text), (byte) => {
    const character = String.fromCharCode(byte);
    if (character === "\n") return "\\n";
    if (/["\\]/.test(character)) return `\\${character}`;
    return byte >= 32 && byte < 127 ? character : `\\${byte.toString(8).padStart(3, "0")}`;
  })
    .join("")
    .replace(/\?(?=\?)/g, "?\\")}"`;

const HEX = Array.from({ length: 256 }, (_, byte) => `0x${byte.toString(16).padStart(2, "0")},`);

/** The lines of a C array's initialiser. */
export function cBytes(bytes: Uint8Array): string {
  const lines = [];
  for (let at = 0; at < bytes.length; at += 16)
    lines.push(`  ${Array.from(bytes.subarray(at, at + 16), (byte) => HEX[byte]).join(" ")}`);
  return lines.join("\n");
}

export function binaryAsHeader(bytes: Uint8Array, record: BinaryRecord): string {
  const name = stemOf(record.source)
    .replace(/\W/g, "_")
    .replace(/^(?![A-Za-z])/, "program_");
  const macro = name.toUpperCase();
  return `/* An OpenCL program binary, for clCreateProgramWithBinary. It fits only this device and driver. */
#ifndef ${macro}_BINARY_H
#define ${macro}_BINARY_H

#define ${macro}_PLATFORM ${cString(record.platform)}
#define ${macro}_DEVICE ${cString(record.device)}
#define ${macro}_DRIVER_VERSION ${cString(record.driverVersion)}
#define ${macro}_OPTIONS ${cString(record.options)}
#define ${macro}_SOURCE_SHA256 ${cString(record.sourceSha256)}

static const unsigned char ${name}_binary[${bytes.length}] = {
${cBytes(bytes)}
};

#endif
`;
}
