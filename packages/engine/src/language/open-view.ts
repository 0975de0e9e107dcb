import type { Clangd } from "./clangd.ts";
import { routesTo } from "./routes.ts";
import type { Unit } from "./unit.ts";
import { NOT_REACHED, View } from "./view.ts";

/** A file as the compiler first reads it. One that lies only in branches that are not taken is read all the same. */
export async function openView(clangd: Clangd, unit: Unit, path: string, texts = unit.files): Promise<View> {
  const routes = path === unit.main ? [] : routesTo(path, { ...unit, files: texts });
  const views = routes.map((route) => new View(unit, path, texts, route));
  for (const view of views.length > 1 ? views : []) {
    const diagnostics = await clangd.diagnose(view);
    if (!diagnostics.some(({ message }) => String(message).toLowerCase().includes(NOT_REACHED))) return view;
  }
  return views[0] ?? new View(unit, path, texts);
}
