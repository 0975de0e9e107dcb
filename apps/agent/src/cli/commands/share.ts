import { embedded, pack } from "@clplay/engine/project/pack";
import { checkDocument, DEFAULT_PORT, encodeLink } from "@clplay/protocol";
import type { JsonFlags, SourceFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { complain, EXIT, print, printJson } from "../terminal.ts";

export async function share(argument: string, flags: JsonFlags & SourceFlags & { port?: number }): Promise<number> {
  // Passing a link on compiles nothing, so it needs no trust.
  const { project, label } = await readInput(argument, { ...flags, trust: true });
  const { document, headers, leftOut } =
    "named" in project ? pack({ ...project, document: embedded(project) }) : { ...project, headers: [], leftOut: [] };
  const link = await encodeLink(checkDocument(document, label), `http://localhost:${flags.port ?? DEFAULT_PORT}`);
  if (flags.json) printJson({ link, headers, leftOut });
  else print(link);
  if (!flags.json && headers.length > 0) complain(`the link also holds ${headers.join(", ")}.`);
  if (leftOut.length > 0)
    complain(
      `the link lacks ${leftOut.join(", ")}, from outside the source's folder. Name that folder with -I to share it.`,
    );
  return EXIT.done;
}
