import { messageOf } from "@clplay/protocol";
import { type IDBPDatabase, openDB } from "idb";
import { checkWork, type Work } from "./work.ts";

const STORE = "work";

let opening: Promise<IDBPDatabase> | undefined;

function database(): Promise<IDBPDatabase> {
  opening ??= openDB("clplay", 1, { upgrade: (created) => created.createObjectStore(STORE) });
  return opening;
}

/** What cannot be opened is reported, and left in storage as it is. */
export type Stored = { id: string; work: Work } | { id: string; work?: undefined; problem: string; raw: unknown };

function checked(id: string, raw: unknown): Stored {
  try {
    return { id, work: checkWork(raw) };
  } catch (error) {
    return { id, problem: messageOf(error), raw };
  }
}

export async function readWork(id: string): Promise<Stored | undefined> {
  const raw = await (await database()).get(STORE, id);
  return raw === undefined ? undefined : checked(id, raw);
}

/** The newest first. */
export async function listWork(): Promise<Stored[]> {
  const { store } = (await database()).transaction(STORE);
  const [ids, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
  return ids
    .map((id, at) => checked(String(id), values[at]))
    .sort((a, b) => (b.work?.savedAt ?? 0) - (a.work?.savedAt ?? 0));
}

export async function writeWork(work: Work): Promise<void> {
  const transaction = (await database()).transaction(STORE, "readwrite");
  const written = transaction.store.put({ ...work, savedAt: Date.now() }, work.id);
  // Otherwise it commits only after a reply that a page which is being closed never gets.
  transaction.commit();
  await Promise.all([written, transaction.done]);
}

export const deleteWork = async (id: string) => (await database()).delete(STORE, id);
