import { tokenize } from "@clplay/source/lexer";

/** A field, or a typedef: a name for another type, or for a struct that is spelled out in place. */
export interface Declaration {
  /** Empty for a struct or a union that has no name of its own within another. */
  name: string;
  type: string;
  dimensions: number;
  body?: Body;
  isPointer?: boolean;
}

/** A string is a line such as `#ifdef X`, which decides whether the fields after it exist. */
export interface Body {
  isUnion: boolean;
  members: (Declaration | string)[];
}

const QUALIFIERS = new Set(["const", "volatile", "restrict", "typedef"]);
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const isName = (token = "") => /^[A-Za-z_]/.test(token);

/** The tokens' texts, with each directive as one. */
function wordsOf(source: string): string[] {
  const words: string[] = [];
  for (const { text, inDirective, firstOnLine } of tokenize(source)) {
    if (inDirective && !firstOnLine) words[words.length - 1] += words.at(-1) === "#" ? text : ` ${text}`;
    else words.push(text);
  }
  return words;
}

/**
 * Finds the names of types and of their fields, which no OpenCL call gives. Sizes, offsets and scalar types are left to
 * the compiler. A name can have several definitions, under different conditions.
 */
export function findDeclarations(source: string): Map<string, Declaration[]> {
  const tokens = wordsOf(source);
  const found = new Map<string, Declaration[]>();
  const record = (declaration: Declaration) =>
    found.set(declaration.name, [...(found.get(declaration.name) ?? []), declaration]);
  let at = 0;

  function skipGroup() {
    const [open, close] = [tokens[at], CLOSERS[tokens[at] ?? ""]];
    let depth = 0;
    do depth += tokens[at] === open ? 1 : tokens[at] === close ? -1 : 0;
    while (++at < tokens.length && depth > 0);
  }

  function skipAttributes() {
    while (tokens[at]?.startsWith("__attribute") && tokens[++at] === "(") skipGroup();
  }

  function readBody(isUnion: boolean, depth: number): Body {
    const members: Body["members"] = [];
    for (at++; at < tokens.length && tokens[at] !== "}"; ) {
      const token = tokens[at] ?? "";
      if (/^#(if|el|endif)/.test(token)) members.push(token);
      if (token.startsWith("#")) at++;
      else members.push(...readDeclaration(depth + 1));
    }
    at++;
    return { isUnion, members };
  }

  /** `struct tag`, with or without a body. */
  function readAggregate(depth: number): Pick<Declaration, "type" | "body"> {
    const keyword = tokens[at++];
    skipAttributes();
    const type = isName(tokens[at]) ? `${keyword} ${tokens[at++]}` : "";
    if (tokens[at] !== "{") return { type };
    if (keyword === "enum" || depth > 16) {
      skipGroup();
      return { type: keyword === "enum" ? type || keyword : type };
    }
    const body = readBody(keyword === "union", depth);
    if (type) record({ name: type, type: "", dimensions: 0, body });
    return { type, body };
  }

  function readDeclaration(depth: number): Declaration[] {
    const declarations: Declaration[] = [];
    let base: Pick<Declaration, "type" | "body"> | undefined;
    let [words, dimensions, isPointer] = [[] as string[], 0, false];
    for (skipAttributes(); at < tokens.length && tokens[at] !== "}"; skipAttributes()) {
      const token = tokens[at] ?? "";
      if (/^(struct|union|enum)$/.test(token)) {
        base = readAggregate(depth);
        continue;
      }
      if (Object.hasOwn(CLOSERS, token)) skipGroup();
      else at++;
      if (token === "[") dimensions++;
      if (token === "*") isPointer = true;
      if (isName(token) && !QUALIFIERS.has(token)) words.push(token);
      if (token !== "," && token !== ";") continue;
      const name = words.pop() ?? "";
      base ??= { type: words.join(" ") };
      if (name || base.body) declarations.push({ name, dimensions, ...(isPointer ? { type: "", isPointer } : base) });
      if (token === ";") break;
      [words, dimensions, isPointer] = [[], 0, false];
    }
    return declarations;
  }

  while (at < tokens.length) {
    if (tokens[at] === "typedef") for (const declaration of readDeclaration(0)) record(declaration);
    else if (tokens[at] === "struct" || tokens[at] === "union") readAggregate(0);
    else at++;
  }
  return found;
}

/** Whether a test holds for a type's definition or for one that it is made of, under any condition. */
export function isMadeOf(
  name: string,
  found: Map<string, Declaration[]>,
  test: (declaration: Declaration, isField: boolean) => boolean,
): boolean {
  const seen = new Set<string>();
  const ofName = (type: string, isField: boolean): boolean =>
    !seen.has(type) && seen.add(type) && (found.get(type) ?? []).some((each) => holds(each, isField));
  const holds = (declaration: Declaration, isField: boolean): boolean =>
    test(declaration, isField) ||
    (declaration.body?.members.some((member) => typeof member !== "string" && holds(member, true)) ??
      ofName(declaration.type, isField));
  return ofName(name, false);
}

export const holdsPointers = (type: string, source: string) =>
  isMadeOf(type, findDeclarations(source), ({ isPointer = false }, isField) => isPointer && isField);
