import type { Diagnostic } from "@clplay/protocol";
import { baseName, folderOf } from "@clplay/protocol/paths";
import { childOfType, modifiersOf, spellingOf } from "../syntax/node.ts";
import { Refusal, refuse, requireDecided } from "../syntax/refusal.ts";
import { type DeclaredFile, type Member, type Part, qualify, type Using } from "./declarations.ts";

/** A class or an enum, with all its parts. */
export interface Definition {
  first: Part;
  parts: Part[];
  members: Map<string, Member[]>;
}

/** A type of the folder, or the name of one outside it, less `System.`. */
export type Found = Definition | string;

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** `A.B` gives `A.B`, `A` and the global namespace. */
const outwards = (namespace: string): string[] =>
  namespace ? [namespace, ...outwards(namespace.replace(/\.?[^.]*$/, ""))] : [""];

const SYSTEM_TYPES = /^(MathF?|BitConverter|MidpointRounding|Boolean|Char|S?Byte|U?Int(16|32|64)|Single|Double)$/;

/** The types of all the files, and C#'s rules for finding one by name. */
export class Folder {
  readonly definitions: Definition[] = [];
  readonly symbolClasses: Definition[] = [];
  private readonly ofPart = new Map<Part, Definition>();
  private readonly index = new Map<string, Definition[]>();
  private readonly lineages = new Map<Definition, Definition[]>();
  private readonly brokenClasses = new Map<string, Diagnostic>();
  private readonly globalUsings: Using[];

  constructor(readonly files: DeclaredFile[]) {
    const usings = files.flatMap((file) => file.globalUsings);
    this.globalUsings = [...new Map(usings.map((using) => [spellingOf(using.node), using])).values()];
    const partials = new Map<string, Definition>();
    for (const { parts, error, source } of files) {
      for (const part of parts) this.add(part, modifiersOf(part.node).includes("partial") ? partials : undefined);
      if (!error) continue;
      for (const [, name = ""] of source.text.matchAll(/\bclass\s+(\w+)/g)) this.brokenClasses.set(name, error);
    }
  }

  private add(part: Part, partials?: Map<string, Definition>): void {
    const definition: Definition = partials?.get(part.fullName) ?? { first: part, parts: [], members: new Map() };
    partials?.set(part.fullName, definition);
    this.ofPart.set(part, definition);
    for (const member of part.members) append(definition.members, member.name, member);
    if (definition.parts.push(part) > 1) return;
    this.definitions.push(definition);
    const file = part.file.source.name;
    if (part.name === "SymbolKernel" || baseName(file) === "SymbolKernel.cs") this.symbolClasses.push(definition);
    for (const name of [part.fullName, `*.${part.name}`]) {
      for (const place of [file, `${folderOf(file)}/`, ""]) append(this.index, `${place}|${name}`, definition);
    }
  }

  definitionOf(part: Part): Definition {
    return this.ofPart.get(part) as Definition;
  }

  /** Subfolders may be projects of their own that use the same names, so the nearest wins. */
  private named(name: string, from: Part): Definition | undefined {
    const file = from.file.source.name;
    const at = (place: string) => this.index.get(`${place}|${name}`);
    const [found, rival] = at(file) ?? at(`${folderOf(file)}/`) ?? at("") ?? [];
    if (!found || !rival) return found;
    requireDecided(found.first.node);
    const files = [found, rival].map(({ first }) => first.file.source.name).join(" and in ");
    refuse(rival.first.node, `\`${rival.first.name}\` is declared twice, in ${files}`);
  }

  private imported({ namespace, target }: Using, rest: string, from: Part): Found {
    const name = rest ? `${target}.${rest}` : target;
    for (const prefix of outwards(namespace)) {
      const found = this.named(qualify(prefix, name), from);
      if (found) return found;
    }
    return name.replace(/^System\./, "");
  }

  staticImports(from: Part): { using: Using; type: Found }[] {
    const usings = [...from.usings, ...this.globalUsings].filter(({ isStatic }) => isStatic);
    return usings.map((using) => ({ using, type: this.imported(using, "", from) }));
  }

  findType(spelling: string, from: Part): Found {
    const name = spelling.replace("global::", "");
    for (let part: Part | undefined = from; part; part = part.outer) {
      for (const { first } of this.lineage(this.definitionOf(part))) {
        const nested = this.named(`${first.fullName}.${name}`, from);
        if (nested) return nested;
      }
    }
    const [head, ...rest] = name.split(".");
    for (const namespace of outwards(name === spelling ? from.namespace : "")) {
      const found = this.named(qualify(namespace, name), from);
      if (found) return found;
      for (const using of [...from.usings, ...this.globalUsings]) {
        if (using.namespace !== namespace || (using.alias && using.alias !== head)) continue;
        const imported = this.imported(using, using.alias ? rest.join(".") : name, from);
        if (!using.alias && typeof imported === "string") continue;
        requireDecided(using.node);
        return imported;
      }
    }
    // A project file can import namespaces too, and it is not here to say which.
    return (!SYSTEM_TYPES.test(name) && this.named(`*.${name}`, from)) || name.replace(/^System\./, "");
  }

  /** A class and those of its base classes that are in the folder, the most derived first. */
  lineage(definition: Definition): Definition[] {
    const known = this.lineages.get(definition);
    if (known) return known;
    // Looking for its base asks for the class itself again.
    this.lineages.set(definition, [definition]);
    try {
      const base = definition.parts.map((part) => this.baseOf(part)).find((found) => found);
      const lineage = [definition, ...(base ? this.lineage(base).filter((other) => other !== definition) : [])];
      this.lineages.set(definition, lineage);
      return lineage;
    } catch (error) {
      this.lineages.delete(definition);
      throw error;
    }
  }

  private baseOf(part: Part): Definition | undefined {
    // After a syntax error, an overload or an override may have been lost.
    if (part.file.error) throw new Refusal(part.file.error);
    const name = childOfType(part.node, "base_list")?.children[1];
    if (!name) return undefined;
    requireDecided(name);
    const found = this.findType(spellingOf(name).replace(/[<(].*/, ""), part);
    if (typeof found !== "string") return found.first.node.type === "class_declaration" ? found : undefined;
    const error = this.brokenClasses.get(found.replace(/.*\./, ""));
    if (error) throw new Refusal(error);
    return undefined;
  }
}
