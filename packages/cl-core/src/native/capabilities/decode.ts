import type { ReportEntry } from "@clplay/protocol";
import koffi from "koffi";
import { queryNamed } from "../../capabilities/table/index.ts";
import type { Field, Integer, ValueType } from "../../capabilities/table/value-types.ts";
import { asEntries, asText, query } from "../info.ts";

export type Decoded = Pick<ReportEntry, "value" | "details" | "error">;
type Detail = NonNullable<ReportEntry["details"]>[number];

const POINTER_BYTES = 8;
const NAME_VERSION_BYTES = 68;

/** Takes a narrower answer too: drivers disagree on the width of some vendors' queries. */
function asInteger(answer: Buffer, { bytes }: Pick<Integer, "bytes">): number | string {
  const widened = Buffer.alloc(8);
  answer.copy(widened, 0, 0, bytes);
  const value = widened.readBigUInt64LE();
  return value <= Number.MAX_SAFE_INTEGER ? Number(value) : `${value}`;
}

const asIntegers = (answer: Buffer, each: Integer) =>
  asEntries(answer, each.bytes).map((item) => asInteger(item, each));

const asPointers = (answer: Buffer) =>
  asEntries(answer, POINTER_BYTES)
    .map((item) => item.readBigUInt64LE())
    .filter(Boolean);

function asField(structure: Buffer, { offset, type }: Field) {
  const bytes = structure.subarray(offset, offset + type.bytes);
  return type.layout === "text" ? asText(bytes) : asInteger(bytes, type);
}

function asIdentifier(answer: Buffer, groups: number[]): string {
  const digits = [...answer.toString("hex").toUpperCase()];
  return groups.map((bytes) => digits.splice(0, 2 * bytes).join("")).join("-");
}

const namesOf = (call: "clGetPlatformInfo" | "clGetDeviceInfo", nameQuery: string, answer: Buffer) =>
  asPointers(answer).map((handle) => asText(query(call, handle, queryNamed(nameQuery).enumvalue)).trim());

const detail = (name: string, value: Detail["value"]): Detail => ({ name, detail: null, value });

const listed = (details: Detail[], count = details.length): Decoded =>
  count > 0 ? { value: count, details } : { value: 0 };

function leastBytes(type: ValueType): number {
  if (type.layout === "identifier") return type.groups.reduce((sum, bytes) => sum + bytes);
  if (type.layout === "structure") return type.bytes;
  return type.layout === "integer" ? 1 : 0;
}

/** Turns a driver's answer into the raw value that a report holds. */
export function decode(answer: Buffer, type: ValueType): Decoded {
  if (answer.length < leastBytes(type))
    return { value: null, error: `The answer is too short (${answer.length} bytes)` };
  switch (type.layout) {
    case "integer":
      return { value: asInteger(answer, type) };
    case "integers":
      return { value: asIntegers(answer, type.each) };
    case "text":
      return { value: asText(answer).trim() };
    case "identifier":
      return { value: asIdentifier(answer, type.groups) };
    case "platform":
      return { value: namesOf("clGetPlatformInfo", "CL_PLATFORM_NAME", answer)[0] ?? "" };
    case "device":
      return { value: namesOf("clGetDeviceInfo", "CL_DEVICE_NAME", answer)[0] ?? "" };
    case "devices":
      return listed(namesOf("clGetDeviceInfo", "CL_DEVICE_NAME", answer).map((name) => detail("", name)));
    case "textPointers":
      return listed(asPointers(answer).map((address) => detail("", koffi.decode.string(address))));
    case "list": {
      const values = asIntegers(answer, type.each);
      return listed(
        values.filter((value) => !type.endsWithZero || value !== 0).map((value) => detail(type.item, value)),
      );
    }
    case "nameVersions":
      return listed(
        asEntries(answer, NAME_VERSION_BYTES).map((item) => detail(asText(item.subarray(4)), item.readUInt32LE())),
      );
    case "structure":
      return { value: null, details: type.fields.map((field) => detail(field.name, asField(answer, field))) };
    case "structures": {
      const items = asEntries(answer, type.bytes);
      const details = items.flatMap((item, at) =>
        type.fields.map((field) => ({ name: `${type.item} ${at}`, detail: field.name, value: asField(item, field) })),
      );
      return listed(details, items.length);
    }
  }
}
