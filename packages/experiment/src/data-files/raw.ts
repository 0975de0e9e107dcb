import type { Layout } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { type Content, scalars, slotAt } from "../data/index.ts";
import { type DataFile, headOf } from "./data-file.ts";

const named = (ending: string) => `Give its name the ending ${ending}`;
const AS_PNG = "Convert it to PNG";
const AS_NPY = "Save its numbers as .npy or CSV";

/** Matched against a file's first bytes in hexadecimal. Each is long enough not to turn up in numbers by chance. */
const SIGNATURES: [start: RegExp, what: string, fix: string][] = [
  [/^934e554d5059/, "a NumPy array", named(".npy")],
  [/^504b0304.{52}(..)*2e6e7079/, "a NumPy archive", named(".npz")],
  [/^504b0304..00/, "a ZIP archive or a spreadsheet", AS_NPY],
  [/^89504e470d0a/, "a PNG", named(".png")],
  [/^ffd8ff(e.|db00|fe00)/, "a JPEG", AS_PNG],
  [/^474946383[79]61/, "a GIF", AS_PNG],
  [/^424d.{8}0{8}.{8}(0c|28|38|6c|7c)000000/, "a BMP", AS_PNG],
  [/^(49492a00(?!0{8}).{7}0|4d4d002a0)/, "a TIFF", AS_PNG],
  [/^52494646.{8}57454250/, "a WebP", AS_PNG],
  [/^503[1-6](0a|0d0a|20)(23|(3.)+(20|0a)3)/, "a Netpbm picture", AS_PNG],
  [/^762f310102/, "an OpenEXR picture", AS_NPY],
  [/^52494646.{8}57415645/, "a WAV", AS_NPY],
  [/^894844460d0a/, "an HDF5 file", AS_NPY],
  [/^4d41544c414220/, "a MATLAB file", AS_NPY],
  [/^5041523115/, "a Parquet file", AS_NPY],
  [/^d0cf11e0a1b1/, "an Office file", AS_NPY],
  [/^255044462d/, "a PDF", AS_NPY],
  [/^(1f8b080[08]|425a683.314159|fd377a585a00|28b52ffd)/, "compressed", "Unpack it"],
  [/^fffe((0[9ad]|[2-7].)00){6}/, "UTF-16 text", "Save it as UTF-8, with the ending .csv"],
];

/** Text is a fair input for a kernel that takes bytes, unless it is a table of numbers. */
function isText(head: string, layout: Layout): boolean {
  const text = head.replace(/^\xef\xbb\xbf/, "");
  if (/[^\t\n\r -~\x80-\xff]/.test(text)) return false;
  const numbers = text.replace(/^(.*[a-df-z].*\r?\n)+/i, "");
  if (/^[-+\d.e,;|\s]+$/i.test(numbers) && /\d[,;|\s]+[-+.]?\d|\d\r?\n$/.test(numbers)) return true;
  const isAscii = !/[\x80-\xff]/.test(text);
  return scalars[slotAt(layout, 0).scalar].size > 1 && isAscii && /\w\w[ \r\n]/.test(text) && text.length >= 12;
}

/** For a file that is raw only because its name says nothing else. */
export function refuseOtherFormats(file: DataFile, layout: Layout): void {
  const hex = Array.from(file.read(0, 128), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const [, what, fix] =
    SIGNATURES.find(([start]) => start.test(hex)) ??
    (isText(headOf(file, 4096), layout) ? [undefined, "text", named(".csv")] : []);
  if (what)
    throw badInput(
      `it is ${what}, not raw ${layout.type} values. ${fix}. To take its bytes as they are, set its format to raw (--arg NAME=raw:FILE)`,
    );
}

export function readRaw(file: DataFile, { size, type }: Layout): Content {
  if (file.size % size !== 0)
    throw badInput(`its ${file.size} bytes are not whole elements of ${type}, which takes ${size} each`);
  return { count: file.size / size, fill: (out, first) => out.set(file.read(first * size, out.length)) };
}
