import { join } from "node:path";
import type { DeviceCatalog, Target } from "@clplay/engine/drivers/catalog";
import { listFolder } from "@clplay/engine/project/load";
import type { Test } from "@clplay/engine/suite/suite";
import { withCase } from "@clplay/experiment/suite";
import { absolutePath, statOf, withSlashes } from "@clplay/jobs/disk";
import { badInput, ClplayError, type DeviceHint, describeHint, matchesHint, type TestCase } from "@clplay/protocol";
import { isDocumentFile } from "@clplay/source/text";
import type { ProgramFlags } from "../flags.ts";
import { type Input, readInput, withOverrides } from "../input.ts";
import { selectDevices } from "../select-devices.ts";

export interface Named {
  /** As the user knows it. */
  file: string;
  testCase?: TestCase;
}
export type Runnable = Named & Test & { input: Input };
/** A test that cannot even start. */
export type Broken = Named & { problem: string };

export const nameOf = ({ file, testCase }: Named) => (testCase ? `${file}: ${testCase.name}` : file);

function documentsAt(argument: string): string[] {
  const stats = statOf(argument);
  if (!stats) throw badInput(`There is no file or folder ${argument}.`);
  if (!stats.isDirectory()) {
    if (!isDocumentFile(argument)) throw badInput(`${argument} is not a document. Tests are .clplay.json files.`);
    return [withSlashes(argument)];
  }
  const names = listFolder(absolutePath(argument), (name) => /\.clplay\.json$/i.test(name));
  if (names.length === 0) throw badInput(`${argument} has no .clplay.json documents.`);
  return names.map((name) => withSlashes(join(argument, name)));
}

async function orBroken<Result>(named: Named, work: () => Promise<Result>): Promise<Result | Broken> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ClplayError)) throw error;
    return { ...named, problem: error.message };
  }
}

/** A run goes on without the device that its document names. A test that did so would pass on what nobody asked for. */
async function ownDevice(catalog: DeviceCatalog, hint: DeviceHint): Promise<Target> {
  const target = await catalog.find((device) => matchesHint(device, hint));
  if (!target)
    throw badInput(`It names ${describeHint(hint)}, which is not on this machine. To test on another device, give -d.`);
  return target;
}

/** The tests of each document. One that cannot be read is kept whatever the filters, since it may hold a match. */
export async function gatherTests(
  catalog: DeviceCatalog,
  paths: string[],
  flags: ProgramFlags & { filter?: string[] },
): Promise<(Runnable | Broken)[][]> {
  const files = new Map(paths.flatMap(documentsAt).map((file) => [absolutePath(file), file]));
  const filters = flags.filter?.map((text) => text.toLowerCase());
  const unmatched = new Set(filters);
  const isWanted = (named: Named) => {
    const matching = filters?.filter((text) => nameOf(named).toLowerCase().includes(text));
    for (const text of matching ?? []) unmatched.delete(text);
    return matching?.length !== 0;
  };
  const chosen = await selectDevices(catalog, flags.device);
  const documents: (Runnable | Broken)[][] = [];
  for (const file of files.values()) {
    const input = await orBroken({ file }, () => readInput(file, flags));
    if ("problem" in input) {
      isWanted(input);
      documents.push([input]);
      continue;
    }
    const { document } = input.project;
    const named = (document.cases ?? [undefined]).map((testCase) => ({ file, testCase })).filter(isWanted);
    const tests = named.map((one) =>
      orBroken(
        one,
        async (): Promise<Runnable> => ({
          ...one,
          input,
          project: {
            ...input.project,
            document: one.testCase ? withOverrides(withCase(document, one.testCase), flags) : document,
          },
          targets: flags.device || !document.device ? chosen : [await ownDevice(catalog, document.device)],
        }),
      ),
    );
    documents.push(await Promise.all(tests));
  }
  for (const text of unmatched) throw badInput(`No test has "${text}" in its name.`);
  return documents;
}
