import { includesOf } from "@clplay/source/includes";
import { directivesIn, nestingOf } from "@clplay/source/lexer";
import type { Unit } from "./unit.ts";

const MOST_ROUTES = 8;
const MOST_STEPS = 10_000;

/** An include on the way to a header. */
export interface Step {
  path: string;
  start: number;
  end: number;
  /** How many conditions are open there. */
  depth: number;
}

/** How a compiler gets to a header: from the main file or one of the prelude, through these includes. */
export interface Route {
  root: string;
  steps: Step[];
}

/** The ways to one of a unit's files, in the order that the compiler meets them, whichever way the conditions go. */
export function routesTo(header: string, { main, prelude, files, targetOf }: Unit): Route[] {
  const includes = new Map<string, (Step & { targets: string[] })[]>();
  function includesIn(path: string) {
    const found = includes.get(path) ?? [];
    if (includes.has(path)) return found;
    includes.set(path, found);
    let depth = 0;
    for (const directive of directivesIn(files.get(path) ?? "")) {
      const targets = directive.name.startsWith("i") ? includesOf(directive).flatMap((one) => targetOf(path, one)) : [];
      // `#if __has_include` names a file too.
      if (targets.length > 0 && !directive.name.startsWith("if"))
        found.push({ path, start: directive.start, end: directive.end, depth, targets });
      depth = Math.max(depth + nestingOf(directive), 0);
    }
    return found;
  }

  const routes: Route[] = [];
  const fruitless = new Set<string>();
  let stepsLeft = MOST_STEPS;
  function search(path: string, route: Route): void {
    if (routes.length >= MOST_ROUTES || stepsLeft-- < 0) return;
    if (path === header) return void routes.push(route);
    if (fruitless.has(path) || route.steps.some((step) => step.path === path)) return;
    const before = routes.length;
    for (const step of includesIn(path))
      for (const target of step.targets) search(target, { ...route, steps: [...route.steps, step] });
    if (routes.length === before) fruitless.add(path);
  }
  for (const root of [...prelude, main]) search(root, { root, steps: [] });
  return routes;
}
