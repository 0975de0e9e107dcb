import type { TextRange } from "@clplay/protocol";
import { builtins } from "@clplay/source/builtins";
import { type NamedSymbol, wordsIn } from "@clplay/source/names";
import type { Location } from "vscode-languageserver-types";
import type { Clangd } from "./clangd.ts";
import type { View } from "./view.ts";

export interface At {
  line: number;
  column: number;
}

/** clang's own name for what a word means. Unlike a definition, it is never a guess from the spelling. */
export async function usrAt(clangd: Clangd, view: View, at: At, name: string): Promise<string | undefined> {
  const position = view.positionOf(at);
  const symbols = await clangd.ask<{ name: string; usr?: string | null }[]>(view, "symbolInfo", { position });
  return symbols?.findLast((symbol) => symbol.name === name)?.usr ?? undefined;
}

export function sortOf(usr: string): NamedSymbol["sort"] {
  if (usr.includes("@FI@")) return "member";
  // A local has its offset in its name, and so has a macro.
  return /^c:[^@]*@\d+@(?!macro@)/.test(usr) ? "local" : "global";
}

/** Where the user's own files define or declare what is at a place. */
export async function declarationsAt(
  clangd: Clangd,
  view: View,
  at: At,
  name: string,
  method: "definition" | "declaration" = "definition",
): Promise<{ path: string; range: TextRange }[]> {
  const { files, realFolders } = view.unit;
  const locations = await clangd.askAlone<Location[]>(view, method, { position: view.positionOf(at) });
  const places = (locations ?? [])
    .flatMap((location) => clangd.locate(view, location) ?? [])
    .filter(({ path }) => files.has(path) || realFolders.some((folder) => path.startsWith(`${folder}/`)));
  if (!builtins.has(name) || places.length === 0) return places;
  const usr = await usrAt(clangd, view, at, name);
  if (usr?.split("#")[0] !== `c:@F@${name}`) return usr ? places : [];
  // clang declares a built-in function where it is first used.
  return places.filter(({ path, range }) =>
    wordsIn(files.get(path) ?? "", name).some(
      ({ line, column, isOuter }) => isOuter && line === range.startLineNumber && column === range.startColumn,
    ),
  );
}
