import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import type { Diagnostic } from "../diagnostic.ts";
import { badInput } from "../errors.ts";
import { type ClDocument, documentSchema } from "./schema.ts";
import { splitUnlaunched } from "./unlaunched.ts";

/** A field that the format does not have at its place. */
export interface StrayField {
  path: (string | number)[];
  /** The field that it nearly spells. */
  meant?: string;
  /** Where a field of its name belongs. */
  home?: string;
  /** It stands where a case says how it differs, so that the case would test the document's own values again. */
  variesCase?: boolean;
}

const MOST_LISTED = 20;
/** People label things with these, wherever the format has them. */
const LABELS = ["name", "version"];
const REMARK = /^(title|description|comments?|notes?|author|tags)$/i;

/** The parts of a schema that can hold objects, each with the key that leads to it. Lists and tables take any key. */
function partsOf(schema: unknown): { fields?: z.ZodRawShape; each?: unknown; options?: readonly unknown[] } {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return partsOf(schema.unwrap());
  if (schema instanceof z.ZodObject) return { fields: schema.shape };
  if (schema instanceof z.ZodRecord) return { each: schema.valueType };
  if (schema instanceof z.ZodArray) return schema.element instanceof z.ZodLazy ? {} : { each: schema.element };
  return schema instanceof z.ZodUnion ? { options: schema.options } : {};
}

function* homesIn(schema: unknown, place: string): Generator<[name: string, home: string]> {
  const { fields = {}, each, options = [] } = partsOf(schema);
  for (const name of Object.keys(fields)) yield [name, place];
  // A reference is a list of launches, and a case is mostly a setup. Those have places of their own.
  // The fields of a capture only inform.
  for (const [name, part] of Object.entries(fields))
    if (!["reference", "cases", "capture"].includes(name)) yield* homesIn(part, place ? `${place}.${name}` : name);
  if (each) yield* homesIn(each, `${place}[…]`);
  for (const option of options) {
    const kind = partsOf(option).fields?.kind;
    yield* homesIn(option, kind instanceof z.ZodLiteral ? `${place} of the kind "${kind.value}"` : place);
  }
}

function isNear(name: string, known: string): boolean {
  const [a, b] = [name.toLowerCase().replace(/[\s_-]/g, ""), known.toLowerCase()];
  const isShuffled = a[0] === b[0] && [...a].sort().join() === [...b].sort().join();
  const isLonger = b.length > 3 && a.startsWith(b) && a.length <= b.length + 5;
  return isShuffled || isLonger || distance(a, b) <= (b.length > 5 ? 2 : 1) || (a === "arguments" && b === "args");
}

function strayAt(path: StrayField["path"], name: string, free: string[]): StrayField {
  // These prefixes are how people mark a field as their own, or turn it off.
  if (/^(_|\$|x-|\/\/)/.test(name) || LABELS.includes(name) || name.length > 32) return { path };
  const homes = [...homesIn(documentSchema, "")].flatMap(([known, home]) => (known === name ? [home] : []));
  const [meant] = free.filter((known) => isNear(name, known)).sort((a, b) => distance(name, a) - distance(name, b));
  const home = homes.map((place) => (place ? `in ${place}` : "at the top level")).join(" or ");
  const variesCase = path[0] === "cases" && path.length === 3 && !REMARK.test(name);
  return { path, meant, home: home || undefined, ...(variesCase && { variesCase }) };
}

function* straysIn(schema: unknown, value: unknown, path: StrayField["path"]): Generator<StrayField> {
  if (typeof value !== "object" || value === null) return;
  const { fields, each, options } = partsOf(schema);
  if (options) {
    const isMeant = (option: unknown) => {
      const { fields: own } = partsOf(option);
      return own && (!(own.kind instanceof z.ZodLiteral) || own.kind.value === Reflect.get(value, "kind"));
    };
    yield* straysIn(options.find(isMeant), value, path);
  }
  if (!fields && !each) return;
  for (const [key, part] of Object.entries(value)) {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    if (!fields || Object.hasOwn(fields, key)) yield* straysIn(each ?? fields?.[key], part, here);
    else if (part !== undefined && key !== "$schema") {
      const free = Object.keys(fields).filter((known) => Reflect.get(value, known) === undefined);
      yield strayAt(here, key, free);
    }
  }
}

export const isMistake = ({ meant, home, variesCase }: StrayField) => (meant ?? home ?? variesCase) !== undefined;

/** Every mistake is found, but a document full of other fields has only its first few listed. */
export function strayFieldsOf(document: ClDocument): StrayField[] {
  const found: StrayField[] = [];
  for (const stray of straysIn(documentSchema, splitUnlaunched(document).document, [])) {
    if (found.length < MOST_LISTED || isMistake(stray)) found.push(stray);
    if (found.length === 2 * MOST_LISTED) break;
  }
  return found;
}

/** For whoever passes a document on: nothing else shows these fields. Past the first few, a count stands for the rest. */
export function unknownFieldNames(document: ClDocument): string[] {
  const strays = [...straysIn(documentSchema, document, [])];
  const names = strays.slice(0, MOST_LISTED).map(({ path }) => toDotPath(path));
  return strays.length > names.length ? [...names, `${strays.length - names.length} more`] : names;
}

export function describeStray({ path, meant, home, variesCase }: StrayField): string {
  const field = toDotPath(path);
  if (home)
    return `${field} is in the wrong place. ${meant ? `Did you mean \`${meant}\`? ` : ""}A field of that name belongs ${home}.`;
  if (meant) return `${field} is not a field of a document. Did you mean \`${meant}\`?`;
  if (variesCase)
    return `${field} is not a field of a case. Values go in its \`defines\`, \`args\` or \`buffers\`, and a field of your own starts with _.`;
  return `${field} is not a field of a document, and has no effect.`;
}

/** A mistaken field can turn a check off, so nothing runs with one. Any other unknown field gets a warning. */
export function checkFields(document: ClDocument): Diagnostic[] {
  const strays = strayFieldsOf(document);
  const mistakes = strays.filter(isMistake);
  if (mistakes.length > 0) throw badInput(mistakes.map(describeStray).join("\n"));
  return strays.map((stray) => ({ severity: "warning", message: describeStray(stray) }));
}

/** Gives the field another name or, with none, takes it away. */
export function withStrayMended(document: ClDocument, { path }: StrayField, name?: string): ClDocument {
  const mended = structuredClone(document);
  const owner = path.slice(0, -1).reduce<object>((part, key) => Reflect.get(part, key), mended);
  const key = path.at(-1) ?? "";
  Object.assign(owner, name && { [name]: Reflect.get(owner, key) }, { [key]: undefined });
  return mended;
}
