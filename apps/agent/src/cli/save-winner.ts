import { headerOf, sameLaunchIn, spelledLocal } from "@clplay/experiment/tuning";
import { fileError, readBytes } from "@clplay/jobs/disk";
import {
  badInput,
  type ClDocument,
  type Configuration,
  documentSchema,
  type Launch,
  parseDocument,
} from "@clplay/protocol";
import { decodeText, encodeSource } from "@clplay/source/text";
import { replaceFile } from "../disk-sync/replace-file.ts";
import { withJsonValues } from "./edit-json.ts";
import type { LaunchFlags } from "./flags.ts";
import type { Input } from "./input.ts";
import { Outputs } from "./outputs.ts";
import { isUnedited, stamped } from "./stamp.ts";

const CHANGING_FLAGS = ["case", "kernel", "global", "local", "offset", "arg", "define", "options", "prelude"] as const;

/** Before the sweep, which may take long. */
export function checkApplicable(path: string, { project }: Input, flags: LaunchFlags): void {
  if (!("documentFile" in project && project.documentFile))
    throw badInput("--apply needs a document on disk. For a source, write the winner with --header FILE.");
  const flag = CHANGING_FLAGS.find((name) => flags[name] !== undefined);
  if (flag)
    throw badInput(
      `With --${flag}, the winner is not that of the document's own run, so --apply cannot take it. Set that in the document.`,
    );
  new Outputs(() => []).check({ path });
}

/** The sweep's launches, and the one whose local size it chose. */
export interface Swept {
  launches: Launch[];
  launch: number;
}

/** Defines too were only found right for the launch that was tuned. */
function launchChanges(document: ClDocument, { launches, launch }: Swept, { defines, local }: Configuration) {
  const at = document.launches?.length ? sameLaunchIn(document.launches, launches, launch) : undefined;
  if (at === -1) throw badInput("The launch that was tuned is gone from the document, so the winner was not written.");
  if (!local) return [];
  const value = spelledLocal(document, local, defines);
  return at === undefined
    ? [{ path: ["launches"], value: [{ kernel: launches[launch]?.kernel, local: value }] }]
    : [{ path: ["launches", at, "local"], value }];
}

/** The file is read anew, since it may have been edited during the sweep. */
export function applyWinner(path: string, winner: Configuration, swept: Swept): void {
  try {
    const { text, format } = decodeText(readBytes(path), path);
    const document = parseDocument(text, path, documentSchema);
    const changes = [
      ...Object.entries(winner.defines).map(([name, value]) => {
        const staysNumber = typeof document.defines?.[name] === "number" && JSON.stringify(Number(value)) === value;
        return { path: ["defines", name], value: staysNumber ? Number(value) : value };
      }),
      ...launchChanges(document, swept, winner),
    ];
    const edited = withJsonValues(text, changes, path, "the winner was not written");
    if (edited !== text) replaceFile(path, encodeSource(edited, format));
  } catch (error) {
    throw fileError(error, "write the winner to", path);
  }
}

/** The source may well include the header of an earlier sweep, so it counts as no input. Only such a one is replaced. */
export function headerWriter(path: string) {
  const output = { path, isOwn: (old: Buffer) => isUnedited("tune", old, "") };
  const outputs = new Outputs(() => []).check(output);
  return (winner: Configuration, deviceName: string) =>
    outputs.write({ ...output, content: stamped("tune", headerOf(winner, deviceName)) });
}
