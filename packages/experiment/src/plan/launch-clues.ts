import { isBraceOrSemicolon, outline, withoutComments } from "@clplay/source/lexer";
import { evaluate, scopeOf } from "../expression/index.ts";
import type { PlanContext } from "./context.ts";

/** The text between a square bracket and its partner. */
function enclosed(text: string, open: number): string {
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    depth += text[at] === "[" ? 1 : text[at] === "]" ? -1 : 0;
    if (depth === 0) return text.slice(open + 1, at);
  }
  return text.slice(open + 1);
}

/** What lies between the braces of a kernel, which may be defined within a macro. */
function bodyOf(name: string, source: string): string | undefined {
  const named = new RegExp(`\\b${name.replace(/\W/g, ".")}\\s*\\(`);
  let [headStart, start, depth] = [0, 0, 0];
  for (const token of outline(source)) {
    if (depth > 0) {
      depth += token.text === "{" ? 1 : token.text === "}" ? -1 : 0;
      if (depth === 0) return source.slice(start, token.start);
    } else if (isBraceOrSemicolon(token)) {
      const head = token.text === "{" ? source.slice(headStart, token.start) : "";
      const at = head ? head.search(named) : -1;
      if (at > 0 && /\bvoid\b/.test(head.slice(0, at))) [start, depth] = [token.end, 1];
      headStart = token.end;
    }
  }
  return depth > 0 ? source.slice(start) : undefined;
}

/** What a kernel's text suggests about how to launch it. These are guesses: they only shape proposals. */
export class LaunchClues {
  private readonly body: string;
  private readonly source: string;

  constructor(
    kernelName: string,
    private readonly context: PlanContext,
  ) {
    this.source = withoutComments(context.source);
    this.body = bodyOf(kernelName, this.source) ?? this.source;
  }

  /** How many dimensions it asks about; 0 if none. */
  get dimensions(): number {
    const asked = [...this.body.matchAll(/get_(?:global|local|group)_id\s*\(\s*([012])/g)].map(
      ([, dimension]) => Number(dimension) + 1,
    );
    return asked.reduce((most, count) => Math.max(most, count), 0);
  }

  get usesGroups(): boolean {
    return /get_(local|group)_id|\bbarrier\b|\b(__)?local\b/.test(this.body);
  }

  /** Whether it adds to the local size, as a kernel does that keeps its neighbours' values in local memory. */
  get widensGroup(): boolean {
    const names = [...this.body.matchAll(/\b(\w+)\s*=\s*get_local_size\b/g)].map(([, name]) => name);
    const size = ["get_local_size\\s*\\(\\s*\\d\\s*\\)", ...names].join("|");
    return new RegExp(`(?<!\\*\\s{0,3})\\b(${size})\\s*\\+[^+=]`).test(this.body);
  }

  /** The variable that holds a work-item's id in one dimension. */
  idOf(dimension: number): string | undefined {
    return new RegExp(`\\b(\\w+)\\s*=\\s*(\\([\\w ]+\\)\\s*)?get_global_id\\s*\\(\\s*${dimension}\\s*\\)\\s*[;,]`).exec(
      this.body,
    )?.[1];
  }

  /** The name that a variable is first held against, as in `i < n`, or else the pitch of the rows that it walks along. */
  limitOf(variable?: string): string | undefined {
    if (!variable) return undefined;
    const compared = new RegExp(`\\b${variable}\\s*(?:<|>=)\\s*(\\w+)\\s*[;)|&?]`).exec(this.body);
    const added = new RegExp(`\\*\\s*(\\w+)\\s*\\+\\s*${variable}\\s*\\]`).exec(this.body);
    return (compared ?? added)?.[1];
  }

  /** What it reads or writes an image as: `f`, `i`, `ui` or `h`. */
  imageSuffix(name: string): string | undefined {
    const call = new RegExp(`_image(ui|i|f|h)\\s*\\(\\s*${name}\\b`);
    return (call.exec(this.body) ?? call.exec(this.source))?.[1];
  }

  countsInto(name: string): boolean {
    return new RegExp(`\\batom\\w+\\s*\\(\\s*&?\\s*${name}\\s*[[+]`).test(this.body);
  }

  /** Whether it never indexes a pointer, or moves it on. */
  readsOnlyFirst(name: string): boolean {
    return !new RegExp(`\\b${name}\\s*(\\[(?!0\\])|\\+)`).test(this.source);
  }

  /** The pairs of names in indices such as `a[row * n + k]`, each in both orders. */
  indexProducts(name: string): [string, string][] {
    const index = new RegExp(
      `\\b${name}\\s*\\[\\s*(?:\\w+\\s*\\+\\s*)?(\\w+)\\s*\\*\\s*(\\w+)\\s*(?:\\+\\s*\\w+\\s*)?\\]`,
      "g",
    );
    return [...this.body.matchAll(index)].flatMap(([, a = "", b = ""]): [string, string][] => [
      [a, b],
      [b, a],
    ]);
  }

  /** The lengths of its first local array, the fastest-varying first. */
  get tile(): number[] | undefined {
    const lengths = /\b(?:__)?local\s+[\w ]+?\s\w+\s*((?:\[[^\]]+\]\s*)+)/
      .exec(this.body)?.[1]
      ?.match(/[^[\]\s][^[\]]*/g);
    const macros = scopeOf(
      new Map(
        [...this.source.matchAll(/#\s*define[ \t]+(\w+)[ \t]+(.+)/g)].map(([, name = "", text = ""]) => [name, text]),
      ),
    );
    try {
      return lengths
        ?.map((length) => Number(evaluate(length, (name) => this.context.scope(name) ?? macros(name))))
        .reverse();
    } catch {
      return undefined;
    }
  }

  /** Whether one work-item stands for one cell of a grid, though the launch has one dimension. */
  walksGrid(width: string, height: string): boolean {
    return new RegExp(`[/%]\\s*${width}\\b|\\b${width}\\s*\\*\\s*${height}\\b|\\b${height}\\s*\\*\\s*${width}\\b`).test(
      this.body,
    );
  }

  /** Whether it only assigns to a buffer's elements, or adds to them atomically. */
  onlyWrites(name: string): boolean {
    const uses = [
      ...this.body.matchAll(
        new RegExp(`(atom\\w+\\s*\\(\\s*&?\\s*|vstore\\w*\\([^;]*,\\s*)?\\b${name}\\b\\s*(\\[?)`, "g"),
      ),
    ];
    return (
      uses.length > 0 &&
      uses.every(({ index, 0: match, 1: call, 2: bracket }) => {
        const end = index + match.length + (bracket ? enclosed(this.body, index + match.length - 1).length + 1 : 0);
        return call !== undefined || /^(\.\w+)*\s*=[^=]/.test(this.body.slice(end, end + 80));
      })
    );
  }

  /** The numbers and names that a buffer's indices are multiplied by, as in `rgb[3 * i]` or `matrix[row * n]`. */
  indexFactors(name: string): string[] {
    const direct = [...this.body.matchAll(new RegExp(`\\b${name}\\s*(\\[|\\+[^;]*)`, "g"))].map(
      ({ index, 0: match, 1: rest = "" }) => (rest === "[" ? enclosed(this.body, index + match.length - 1) : rest),
    );
    const variables = new Set(direct.join(" ").match(/\b[A-Za-z_]\w*/g));
    const definitions = [...this.body.matchAll(/\b(\w+)\s*=\s*([^;,=]+)/g)]
      .filter(([, variable = ""]) => variables.has(variable))
      .map(([, , text = ""]) => text);
    const indices = [...direct, ...definitions].filter((text) => !text.includes("get_group_id")).join(";");
    const factors = [...indices.matchAll(/\b(\w+)(?=\s*\*)|(?<=\*\s*)(\w+)/g)].map(([word]) => word);
    const widths = [
      ...this.body.matchAll(new RegExp(`\\bv(?:load|store)\\D*?(\\d+)\\w*\\([^;]*\\b${name}\\b`, "g")),
    ].map(([, width = ""]) => width);
    return [...factors, ...widths];
  }
}
