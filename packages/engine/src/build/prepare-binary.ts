import { formatOf, isCutOff, recordName, SPIRV } from "@clplay/cl-core/binaries";
import {
  type BinaryRecord,
  badInput,
  binaryRecordSchema,
  type ClDocument,
  type Device,
  type DocumentFile,
} from "@clplay/protocol";
import { flagsForDriver, optionsOf } from "@clplay/source/options";
import { keyed, type PreparedProgram, sha256 } from "./prepared-program.ts";

/** A file of that name may be somebody else's, so anything but a record counts as none. */
export function parseRecord(text: DocumentFile | undefined): BinaryRecord | undefined {
  try {
    return binaryRecordSchema.parse(JSON.parse(String(text)));
  } catch {
    return undefined;
  }
}

const spirvVersionsOf = ({ intermediateLanguages }: Device): string[] =>
  intermediateLanguages.match(/(?<=SPIR-V_)\d+\.\d+/g) ?? [];

export function prepareBinary(document: ClDocument, bytes: Uint8Array, device: Device): PreparedProgram {
  const file = document.main;
  const record = parseRecord(document.files[recordName(file)]);
  const format = formatOf(bytes);
  if (isCutOff(bytes))
    throw badInput(`${file} is cut off: this ${format.name} needs more than its ${bytes.length} bytes.`);
  if (record && record.binarySha256 !== sha256(bytes)) {
    throw badInput(`${file} is cut off or changed: it is not the binary that ${recordName(file)} describes.`);
  }
  if (format === SPIRV && spirvVersionsOf(device).length === 0)
    throw badInput(`${file} is SPIR-V, which ${device.name} does not take.`);
  // Another model of the same vendor may well take it, so only the driver can say.
  if (record && format !== SPIRV && record.platform !== device.platform) {
    throw badInput(
      `${file} was built for ${record.device} (${record.platform}), not for ${device.name} (${device.platform}).`,
    );
  }
  const options = flagsForDriver(optionsOf(document, device), device).join(" ");
  const code = { kind: format === SPIRV ? "spirv" : "binary", bytes } as const;
  const job = keyed(device, file, { code, options, files: [], links: [] });
  return { file, device, job, sources: { main: file, files: {}, folders: {} }, dependencies: [], record };
}

/** Some drivers take more versions than they list, so the list only explains a refusal. */
function refusedSpirvHint(bytes: Uint8Array, device: Device): string | undefined {
  const [version, taken] = [`${bytes[6]}.${bytes[5]}`, spirvVersionsOf(device).sort()];
  if (taken.some((other) => other >= version)) return undefined;
  return `It is SPIR-V ${version}, and ${device.name} lists only ${taken.join(", ")}. llvm-spirv makes that with --spirv-max-version=${taken.at(-1)}.`;
}

export function refusedBinaryHint({ record, job, device }: PreparedProgram): string | undefined {
  if (job.code.kind === "spirv") return refusedSpirvHint(job.code.bytes, device);
  if (job.code.kind !== "binary") return undefined;
  const origin = record
    ? `It was built for ${record.device} with driver ${record.driverVersion}`
    : `It is in the format "${formatOf(job.code.bytes).name}"`;
  return `${origin}, and this is ${device.name} with driver ${device.driverVersion}. A binary fits one device and one driver version, and must be whole. Build it again from its source.`;
}
