import type { ReportEntry } from "@clplay/protocol";
import type { Row } from "./section.ts";
import { decimal, type Show, version } from "./table/show.ts";
import type { Field, ValueType } from "./table/value-types.ts";

type Detail = NonNullable<ReportEntry["details"]>[number];
type Shown = Pick<Row, "text" | "details" | "failed">;

/** A report from elsewhere may hold anything, so a value that is no whole number is shown as it is. */
export function showValue(value: ReportEntry["value"], show: Show = decimal, separator = ", "): string {
  if (Array.isArray(value)) return value.map((item) => showValue(item, show)).join(separator) || "none";
  const text = `${value ?? ""}`.trim();
  return typeof value === "boolean" || /^\d+$/.test(text) ? show(BigInt(value ?? 0)) : text || "none";
}

const showText = (value: ReportEntry["value"]) =>
  typeof value === "string" ? value.trim() || "none" : showValue(value);

function showField({ name, detail, value }: Detail, fields: Field[]): string {
  const type = fields.find((field) => field.name === (detail ?? name))?.type;
  const title = [name, detail].filter(Boolean).join(", ");
  return `${title && `${title}: `}${type?.layout === "integer" ? showValue(value, type.show) : showText(value)}`;
}

function showDetail(detail: Detail, type: ValueType | undefined): string {
  switch (type?.layout) {
    case "nameVersions":
      return `${detail.name} ${showValue(detail.value, version)}`;
    case "list":
      return showValue(detail.value, type.each.show);
    case "structure":
    case "structures":
      return showField(detail, type.fields);
    default:
      return showField(detail, []);
  }
}

function counted(details: string[], count = details.length, [one, many] = ["entry", "entries"]): Shown {
  return count === 0 ? { text: "none" } : { text: `${count} ${count === 1 ? one : many}`, details };
}

/** Decodes an entry. The type is missing for a query that the table does not know. */
export function showEntry({ value, details = [], error }: ReportEntry, type: ValueType | undefined): Shown {
  if (error !== undefined) return { text: error, failed: true };
  if (details.length > 0) {
    const lines = details.map((detail) => showDetail(detail, type));
    if (value === null) return counted(lines, lines.length, ["field", "fields"]);
    return counted(lines, type?.layout === "structures" ? new Set(details.map(({ name }) => name)).size : lines.length);
  }
  switch (type?.layout) {
    case "integer":
      return { text: showValue(value, type.show) };
    case "integers":
      return { text: showValue(value, type.each.show, type.separator) };
    case "text":
      if (!type.separator || typeof value !== "string") return { text: showText(value) };
      return counted(value.split(type.separator).flatMap((item) => item.trim() || []));
    default:
      // An empty list has its length and no details.
      return { text: type && value === 0 ? "none" : showText(value) };
  }
}
