import { pack, withAllData } from "@clplay/engine/project/pack";
import { withoutUnreadData } from "@clplay/experiment/plan";
import { checkDocument, DEFAULT_PORT, encodeLink, splitUnlaunched, unknownFieldNames } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import type { JsonFlags, SourceFlags } from "../flags.ts";
import { readInput } from "../input.ts";
import { complain, EXIT, print, printJson } from "../terminal.ts";

export async function share(argument: string, flags: JsonFlags & SourceFlags & { port?: number }): Promise<number> {
  // Passing a link on compiles nothing, so it needs no trust.
  const { project, label } = await readInput(argument, { ...flags, trust: true });
  let read = withoutUnreadData(splitUnlaunched(project.document).document);
  // A named C# file is loaded with its whole folder, which the user did not name.
  if ("named" in project && !project.isFolder && !project.documentFile && isCSharpFile(read.main))
    read = await (await import("@clplay/engine/build/csharp-siblings")).withUsedSiblings(read);
  const { document, headers, leftOut } =
    "named" in project
      ? pack({ ...project, document: withAllData({ ...project, document: read }) })
      : { document: read, headers: [], leftOut: [] };
  const others = Object.keys(document.files).filter((name) => name !== document.main);
  const unknownFields = unknownFieldNames(document);
  const link = await encodeLink(checkDocument(document, label), `http://localhost:${flags.port ?? DEFAULT_PORT}`);
  if (flags.json) printJson({ link, files: Object.keys(document.files), headers, leftOut, unknownFields });
  else print(link);
  if (!flags.json && others.length > 0) complain(`the link also holds ${others.join(", ")}.`);
  if (!flags.json && unknownFields.length > 0)
    complain(`the link holds fields that clplay does not use: ${unknownFields.join(", ")}.`);
  if (leftOut.length > 0)
    complain(
      `the link lacks ${leftOut.join(", ")}, from outside the source's folder. Name that folder with -I to share it.`,
    );
  return EXIT.done;
}
