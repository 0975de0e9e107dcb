import { homedir } from "node:os";
import { absolutePath, withSlashes } from "@clplay/jobs/disk";
import { badInput, documentSchema, limits, validate } from "@clplay/protocol";
import { isAbsolute } from "@clplay/protocol/paths";
import { parseOptions } from "@clplay/source/options";
import * as z from "zod";

const paths = z.array(z.string()).optional();

const settingsSchema = z.strictObject({
  /** As `-d` takes it. */
  device: z.string().optional(),
  options: z.string().optional(),
  defines: documentSchema.shape.defines,
  include: paths,
  prelude: paths,
  trustedFolders: paths,
  timeoutSeconds: z.number().positive().max(limits.longestTimeoutSeconds).optional(),
});

/** What the user has set in an editor. Relative paths start at the folder that the editor has open. */
export type EditorSettings = z.infer<typeof settingsSchema>;

const withHome = (path: string) => withSlashes(path.replace(/^~(?=$|[/\\])/, homedir()));

export const pathIn = (folder: string, path: string) => absolutePath(folder, withHome(path));

/** Editors send what is not set as null or as something empty, and Lua cannot tell an empty table from an empty list. */
const isSet = (value: unknown) => (typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== "");

/** `given` goes over `base`. */
export function readSettings(given: object, base: EditorSettings): EditorSettings {
  const set = Object.fromEntries(Object.entries(given).filter(([, value]) => isSet(value)));
  const settings = { ...base, ...validate(settingsSchema, set, "The editor's clplay settings") };
  parseOptions(settings.options ?? "");
  // A relative one would stand for whichever folder is opened.
  const relative = settings.trustedFolders?.find((folder) => !isAbsolute(withHome(folder)));
  if (relative !== undefined) throw badInput(`trustedFolders takes whole paths, and "${relative}" is not one.`);
  return settings;
}
