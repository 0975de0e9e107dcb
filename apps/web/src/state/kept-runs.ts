import { type ClDocument, type DocumentFile, deviceSchema, methods, runParams } from "@clplay/protocol";
import * as z from "zod";
import type { Drafts } from "./drafts/current.ts";
import type { Draft } from "./drafts/draft.ts";
import type { Host } from "./host.ts";
import type { Run, Runs } from "./runs.ts";

const KEY = "clplay.runs";
/** Well within what browsers give a tab, so that its other settings always fit. */
const MOST_CHARACTERS = 2_000_000;
const LARGE_DATA = 50_000;
const DELAY_MS = 1000;
/** No revision of this page's program. */
const BEFORE_RELOAD = -1;

const keptRunSchema = z.object({
  number: z.int(),
  isCheck: z.boolean(),
  isProfile: z.boolean(),
  result: z.looseObject({}),
  device: deviceSchema.optional(),
  params: runParams.omit({ document: true }),
  settings: z.custom<ClDocument>(),
  /** Each file's place among the record's `contents`. */
  files: z.array(z.tuple([z.string(), z.int()])),
});
type KeptRun = z.infer<typeof keptRunSchema>;

const recordSchema = z.object({
  draft: z.string(),
  /** How many runs there were. */
  count: z.int(),
  pinned: z.int().optional(),
  runs: z.array(keptRunSchema),
  contents: z.array(z.union([z.string(), z.looseObject({ checksum: z.string().optional() })])),
});

const checksums = new WeakMap<object, string>();

/** Large data is only named by its checksum, and comes back from the draft if that still has it. */
function checksumOf(file: DocumentFile): string | undefined {
  if (typeof file === "string" || !file.base64 || file.base64.length < LARGE_DATA) return undefined;
  const { base64 } = file;
  if (!checksums.has(file)) {
    let sum = 0x811c9dc5;
    for (let at = 0; at < base64.length; at++) sum = Math.imul(sum ^ base64.charCodeAt(at), 0x01000193);
    checksums.set(file, `${base64.length} ${sum}`);
  }
  return checksums.get(file);
}

const contentOf = (file: DocumentFile) => (checksumOf(file) ? { checksum: checksumOf(file) } : file);

/** Takes the runs in the order given, as far as they fit. Most of their files are the same, and are there once. */
function packed(runs: Run[]) {
  const places = new Map<DocumentFile, number>();
  const kept: KeptRun[] = [];
  let room = MOST_CHARACTERS;
  for (const { number, isCheck, profile, result, device, params, document } of runs) {
    const named = Object.entries(document.files);
    const added = [...new Set(Object.values(document.files))].filter((file) => !places.has(file));
    // Spares the work of measuring what plainly does not fit.
    if (added.reduce((sum, file) => sum + (typeof file === "string" ? file.length : 0), 0) > room) continue;
    const { document: _, ...rest } = params;
    const run = {
      number,
      isCheck,
      isProfile: !!profile,
      result,
      device,
      params: rest,
      settings: { ...document, files: {} },
    };
    const size = JSON.stringify([run, added.map(contentOf), named.map(([name]) => [name, named.length])]).length;
    if (size > room) continue;
    room -= size;
    for (const file of added) places.set(file, places.size);
    kept.push({ ...run, files: named.map(([name, file]) => [name, places.get(file) as number]) });
  }
  return { runs: kept, contents: [...places.keys()].map(contentOf) };
}

function unpacked({ runs, contents }: z.infer<typeof recordSchema>, draft: Draft): Run[] {
  const known = contents.map((content) =>
    typeof content === "string" || !content.checksum
      ? content
      : Object.values(draft.document.files).find((file) => checksumOf(file) === content.checksum),
  );
  return runs.flatMap(({ files, settings, params, isProfile, ...run }) => {
    const entries = files.map(([name, place]) => [name, known[place]]);
    // The page may have been updated since.
    const profile = isProfile ? methods.profile.result.safeParse(run.result).data : undefined;
    const result = profile ?? methods.run.result.safeParse(run.result).data;
    if (!result || entries.some(([, file]) => file === undefined)) return [];
    const document = { ...settings, files: Object.fromEntries(entries) };
    return {
      ...run,
      result,
      profile,
      document,
      params: { ...params, document },
      revision: BEFORE_RELOAD,
      isRestored: true,
    };
  });
}

/**
 * Takes History and the pin over a reload. They lie in the tab's own storage, which has a quota of its own and none of
 * the user's work, so that neither their size nor a fault in them can cost any.
 */
export function keepRuns({ host, drafts, runs }: { host: Host; drafts: Drafts; runs: Runs }) {
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush(): void {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    const { history, pinned } = runs.get();
    const all = [...new Set([...(pinned ? [pinned] : []), ...history])];
    const record = { draft: drafts.current().id, count: all.length, pinned: pinned?.number, ...packed(all) };
    host.writeSetting(KEY, record, "sessionStorage");
  }

  function restore(draft: Draft): void {
    const record = host.readSetting(KEY, recordSchema, "sessionStorage");
    if (!record || ![draft.id, draft.copyOf].includes(record.draft)) return;
    const history = unpacked(record, draft).sort((a, b) => b.number - a.number);
    const pinned = history.find(({ number }) => number === record.pinned);
    runs.set({ history, pinned, lost: record.count - history.length });
  }

  drafts.subscribe(({ draft, isLoaded }, before) => isLoaded && !before.isLoaded && restore(draft));
  runs.subscribe(({ history, pinned }, before) => {
    if (history !== before.history || pinned !== before.pinned) timer ??= setTimeout(flush, DELAY_MS);
  });

  return { flush };
}
