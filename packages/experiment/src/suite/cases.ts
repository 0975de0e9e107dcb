import type { BufferSpec, ClDocument, Launch, Setup, TestCase } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { entryOf } from "@clplay/protocol/records";
import { about, allLaunches, withEachLaunch } from "../plan/index.ts";

function launchesOf(
  { launches: inherited = [] }: ClDocument,
  { launches = inherited, global, local }: TestCase,
): Launch[] {
  if (!global && !local) return launches;
  if (launches.length !== 1)
    throw badInput('"global" and "local" are for one launch. Give the case its own "launches"');
  return launches.map((launch) => ({ ...launch, ...(global && { global }), ...(local && { local }) }));
}

function buffersOf({ buffers = {} }: ClDocument, { buffers: changes = {} }: TestCase, launches: Launch[]) {
  const passed = launches.flatMap(({ args = [] }) => args.map(({ buffer }) => buffer));
  const changed = Object.entries(changes).map(([name, change]): [string, BufferSpec] => {
    if (!Object.hasOwn(buffers, name) && !passed.includes(name)) throw badInput(`the document has no buffer "${name}"`);
    const { expect, ...spec } = { ...entryOf(buffers, name), ...change };
    return [name, { ...spec, ...(expect && { expect }) }];
  });
  return { ...buffers, ...Object.fromEntries(changed) };
}

function withValues(setup: Setup, values: NonNullable<TestCase["args"]>): Setup {
  const named = allLaunches(setup).flatMap(({ args = [] }) => args.map(({ name }) => name));
  const stray = Object.keys(values).find((name) => !named.includes(name));
  if (stray !== undefined) throw badInput(`no launch has an argument with the name "${stray}"`);
  return withEachLaunch(setup, (launch) => ({
    ...launch,
    args: launch.args?.map((argument) => {
      const value = entryOf(values, argument.name);
      return value === undefined
        ? argument
        : { name: argument.name, value, ...(argument.type && { type: argument.type }) };
    }),
  }));
}

/** The document as one of its cases has it. A name that fits nothing is refused, or the case would test something else. */
export const withCase = (document: ClDocument, testCase: TestCase): ClDocument =>
  about(`Case ${testCase.name}`, () => {
    const { defines, args, steps = document.steps } = testCase;
    const launches = launchesOf(document, testCase);
    const setup = { launches, buffers: buffersOf(document, testCase, launches) };
    return {
      ...document,
      defines: { ...document.defines, ...defines },
      steps,
      ...(args ? withValues(setup, args) : setup),
    };
  });

export function withCaseNamed(document: ClDocument, name: string): ClDocument {
  const { cases = [] } = document;
  const found = cases.find((one) => one.name === name);
  if (found) return withCase(document, found);
  const names = cases.map((one) => `\n  ${one.name}`).join("");
  throw badInput(names ? `There is no case "${name}". The cases are:${names}` : "The input has no cases.");
}
