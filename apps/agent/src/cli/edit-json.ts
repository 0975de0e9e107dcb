import { isDeepStrictEqual } from "node:util";
import { badInput } from "@clplay/protocol";
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

const oneLine = (value: unknown) =>
  JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");

const spliced = (text: string, at: number, length: number, part: string) =>
  text.slice(0, at) + part + text.slice(at + length);

/** Adds a field at the end of an object, on a line of its own if the last one has that. */
function withField(text: string, { offset, children = [] }: Node, field: string): string {
  const last = children.at(-1);
  if (!last) return spliced(text, offset + 1, 0, ` ${field} `);
  const before = text.slice(0, last.offset);
  return spliced(text, last.offset + last.length, 0, `,${before.slice(before.trimEnd().length) || " "}${field}`);
}

/** Sets one value in a JSON text, and leaves every other character as it is. Objects on its way are made. */
export function withJsonValue(text: string, path: JSONPath, value: unknown): string {
  const root = parseTree(text);
  const old = root && findNodeAtLocation(root, path);
  if (old) return spliced(text, old.offset, old.length, oneLine(value));
  const [above, name] = [path.slice(0, -1), String(path.at(-1))];
  const owner = root && findNodeAtLocation(root, above);
  if (owner) return withField(text, owner, `${JSON.stringify(name)}: ${oneLine(value)}`);
  return withJsonValue(text, above, { [name]: value });
}

export interface JsonChange {
  path: JSONPath;
  value: unknown;
}

/** Of a field that is there twice, the first would be set and the last read. That is refused, with its consequence. */
export function withJsonValues(text: string, changes: JsonChange[], file: string, consequence: string): string {
  const edited = changes.reduce((all, { path, value }) => withJsonValue(all, path, value), text);
  const read = JSON.parse(edited);
  for (const { path, value } of changes) {
    const found = path.reduce((part, key) => part?.[key], read);
    if (!isDeepStrictEqual(found, JSON.parse(JSON.stringify(value))))
      throw badInput(`${file} has ${path.join(".")} twice, so ${consequence}.`);
  }
  return edited;
}
