import type { ResultOf } from "@clplay/protocol";
import { folderOf, resolve } from "@clplay/protocol/paths";
import { componentsOf, isMemberAccess, type Spot } from "@clplay/source/assist";
import { isCSharpFile, isSkipped, isSourceFile } from "@clplay/source/text";
import { type Project, surroundingsAt } from "../project/includes.ts";
import { asWritten } from "./answers.ts";
import type { Clangd } from "./clangd.ts";
import type { Unit } from "./unit.ts";
import type { View } from "./view.ts";

type Items = ResultOf<"complete">["items"];

/** The sources and folders that an include can name from here. */
export function includeItems(project: Project, unit: Unit, path: string, { lead }: Spot): Items {
  const searched = [...(lead.startsWith('"') ? [folderOf(path)] : []), ...unit.folders];
  const own = Object.keys(project.document.files).map(unit.pathOf);
  const names = searched.flatMap((base) => {
    const folder = resolve(base, lead.slice(1));
    const below = own.flatMap((file) => (file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : []));
    const all = [
      ...below.map((name) => name.replace(/\/.*/, "/")),
      ...(surroundingsAt(project, folder)?.list(folder) ?? []),
    ];
    return all.filter((name) => resolve(folder, name) !== path);
  });
  return [...new Set(names)]
    .filter((name) => !isSkipped(name) && (name.endsWith("/") || (isSourceFile(name) && !isCSharpFile(name))))
    .map((name) => ({ label: name, kind: "file", insertText: name }));
}

const VECTOR = /\b(u?(?:char|short|int|long)|half|float|double)(2|3|4|8|16)'/;

/** clangd completes nothing after a vector. Calling the value in place of the member makes it name the type. */
export async function componentItems(clangd: Clangd, view: View, line: number, spot: Spot): Promise<Items> {
  const text = view.ownText;
  const before = text.slice(0, spot.start);
  if (!isMemberAccess(before)) return [];
  const value = before.replace(/(\.|->)(\s*)$/, (_, operator, blanks) => (operator === "." ? "" : "[0]") + blanks);
  const called = view.withText(`${value}()${text.slice(spot.start + spot.word.length)}`);
  const { line: wanted, character } = called.positionOf({ line, column: value.length - value.lastIndexOf("\n") });
  const found = (await clangd.diagnose(called)).find(
    ({ code, range: { start, end } }) =>
      code === "typecheck_call_not_function" &&
      start.line <= wanted &&
      wanted <= end.line &&
      (end.line > wanted || end.character >= character),
  );
  const [, element, width] = VECTOR.exec(asWritten(String(found?.message))) ?? [];
  return element ? componentsOf(element, Number(width)) : [];
}
