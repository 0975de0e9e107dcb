import { recordName } from "@clplay/cl-core/binaries";
import { dataFileArgument } from "@clplay/engine/run/overrides";
import { dataFilesOf } from "@clplay/experiment/plan";
import type { LaunchFlags } from "./flags.ts";
import type { Input } from "./input.ts";
import { namedPathsOf, sourcePathsOf } from "./input-paths.ts";
import { splitAssignment } from "./launch-flags.ts";
import { Outputs } from "./outputs.ts";

const sourcesOf = (argument: string, input: Input) => [argument, ...sourcePathsOf([input])];

/** For a sweep's table or an exported program, which take the place of no input. */
export function outputsBeside(argument: string, input: Input, { arg = [], output }: LaunchFlags & { output?: string }) {
  const data = arg.map((text) => dataFileArgument(splitAssignment(text, "--arg")[1]).path);
  const outputs = new Outputs(() => [...sourcesOf(argument, input), ...namedPathsOf(input.project.document), ...data]);
  return output === undefined ? outputs : outputs.check({ path: output });
}

/** A saved buffer may take the place of a file that only fills one, which is how a state is carried from run to run. */
export function outputsForBuffers(argument: string, input: Input, binaries: string[]): Outputs {
  const { document } = input.project;
  const filesOf = (part: "init" | "expect") =>
    dataFilesOf(
      Object.fromEntries(Object.entries(document.buffers ?? {}).map(([name, spec]) => [name, { [part]: spec[part] }])),
      part === "expect" ? document.launches : [],
    );
  const fillOnly = filesOf("init").filter((name) => !filesOf("expect").includes(name));
  return new Outputs(() => [
    ...sourcesOf(argument, input),
    ...namedPathsOf(document, fillOnly),
    ...binaries,
    ...binaries.map(recordName),
  ]);
}
