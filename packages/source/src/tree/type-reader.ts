import type { ScalarName } from "@clplay/protocol";
import { type RecordFacts, SCALAR_BYTES, type Space, type Type } from "./types.ts";

const QUALIFIER =
  /\b(?:const|volatile|restrict|__restrict|__(?:global|constant|local|private|generic|read_only|write_only|read_write))\b/g;

function qualified(type: Type, words: string): Type {
  const space = (/__(global|constant|local|private|generic)\b/.exec(words)?.[1] as Space | undefined) ?? type.space;
  const isVolatile = type.isVolatile || /\bvolatile\b/.test(words);
  const isConst = type.isConst || /\bconst\b/.test(words);
  return { ...type, space, isVolatile, isConst, ...(type.kind === "array" && { of: qualified(type.of, words) }) };
}

/** Applies an abstract declarator, such as `*__private` or `(*)[4]`. */
function declared(base: Type, declarator: string): Type {
  const [, qualifiers, afterStar] = /^\s*\*([\w\s]*)(.*)/.exec(declarator) ?? [];
  if (afterStar !== undefined)
    return declared(qualified({ kind: "pointer", to: base, space: "private" }, qualifiers ?? ""), afterStar);
  const [, inner, suffix] = /^\s*\((\*.*)\)((?:\[\d*\])*)$/.exec(declarator) ?? [];
  if (inner !== undefined) return declared(declared(base, suffix ?? ""), inner);
  const [, length, rest] = /^\s*\[(\d*)\](.*)/.exec(declarator) ?? [];
  if (rest === undefined)
    return declarator.trim() === "" ? base : { kind: "other", name: "function", space: "private" };
  const of = declared(base, rest);
  return { kind: "array", of, length: length ? Number(length) : undefined, space: of.space, isConst: of.isConst };
}

/** Reads types as clang prints them, which is all that its JSON tree says of them. */
export class TypeReader {
  private readonly typedefs = new Map<string, Type>();
  private readonly tags = new Map<string, RecordFacts>();
  private readonly known = new Map<string, Type>();

  /** A struct that has been declared and not yet defined. Typedefs hold on to it. */
  declared(name = ""): RecordFacts | undefined {
    const record = this.tags.get(name);
    return record?.fields.length === 0 ? record : undefined;
  }

  addTag(name: string, record: RecordFacts): void {
    this.tags.set(name, record);
    this.known.clear();
  }

  /** `record` is the struct that the typedef names, which may have no other name. */
  addTypedef(name: string, printed: string, record?: RecordFacts): void {
    const type = this.read(printed);
    const isTagged = type.kind === "record" || (type.kind === "other" && /^(enum |_Atomic|$)/.test(type.name));
    this.typedefs.set(name, isTagged ? { ...type, name, ...(record && { record }) } : type);
    this.known.clear();
  }

  read(printed: string): Type {
    const type = this.known.get(printed) ?? this.parse(printed);
    this.known.set(printed, type);
    return type;
  }

  private parse(printed: string): Type {
    const width = Number(/ext_vector_type\((\d+)\)/.exec(printed)?.[1] ?? 1);
    const text = printed
      .replace(/__attribute__\(\(\w+(\([^()]*\))?\)\)/g, "")
      .replace(/(\w+::)*\((unnamed|anonymous).*?:\d+:\d+\)/, "")
      .replace(/_Atomic\(([\w ]+)\)/, (_, held: string) => `atomic_${held.replace("unsigned ", "u")}`)
      .trim();
    const [words = ""] = /^[^*([]*/.exec(text) ?? [];
    const name = words.replace(QUALIFIER, "").replace(/\s+/g, " ").trim();
    return declared(qualified(this.named(name, width), words), text.slice(words.length));
  }

  private named(name: string, width: number): Type {
    const space = "private";
    const scalar = name.replace(/^signed /, "").replace(/^unsigned /, "u");
    if (Object.hasOwn(SCALAR_BYTES, scalar)) return { kind: "number", scalar: scalar as ScalarName, width, space };
    const tag = /^(struct|union)\b ?(.*)/.exec(name)?.[2];
    if (tag !== undefined) return { kind: "record", name: tag && name, record: this.tags.get(tag), space };
    const defined = name.startsWith("atomic_") ? undefined : this.typedefs.get(name);
    if (defined) return defined.kind === "number" && width > 1 ? { ...defined, width } : defined;
    return { kind: "other", name: name === "enum" ? "" : name.replace("_Bool", "bool"), space };
  }
}
