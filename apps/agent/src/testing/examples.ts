import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repository } from "./harness.ts";

export const examplesFolder = join(repository, "examples");

export const exampleNames = readdirSync(examplesFolder).flatMap((file) => /^(.*)\.clplay\.json$/.exec(file)?.[1] ?? []);

export function example(name, edit = (source) => source) {
  const document = JSON.parse(readFileSync(join(examplesFolder, `${name}.clplay.json`), "utf8"));
  return {
    ...document,
    files: { [document.main]: edit(readFileSync(join(examplesFolder, dirname(name), document.main), "utf8")) },
  };
}
