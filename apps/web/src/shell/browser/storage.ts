import { type IDBPDatabase, openDB } from "idb";
import type { Host } from "@/state/host.ts";

const STORE = "work";
const LOCK_PREFIX = "clplay.work.";
/** After a reload, the old page's lock takes a moment to go. */
const LOCK_WAIT_MS = 400;

let opening: Promise<IDBPDatabase> | undefined;

function database(): Promise<IDBPDatabase> {
  opening ??= openDB("clplay", 1, { upgrade: (created) => created.createObjectStore(STORE) });
  return opening;
}

export const records: Host["records"] = {
  get: async (id) => (await database()).get(STORE, id),
  async entries() {
    const { store } = (await database()).transaction(STORE);
    const [ids, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
    return ids.map((id, at) => [String(id), values[at]]);
  },
  async put(id, record) {
    const transaction = (await database()).transaction(STORE, "readwrite");
    const written = transaction.store.put(record, id);
    // Otherwise it commits only after a reply that a page which is being closed never gets.
    transaction.commit();
    await Promise.all([written, transaction.done]);
  },
  delete: async (id) => (await database()).delete(STORE, id),
};

export const lock: Host["lock"] = (id) =>
  new Promise((resolve) => {
    navigator.locks
      .request(LOCK_PREFIX + id, { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, () => new Promise<void>(resolve))
      // A browser that blocks storage blocks locks too, and then no tab can overwrite anything.
      .catch((error) => resolve(error.name === "TimeoutError" ? undefined : () => {}));
  });

export async function lockedIds(): Promise<string[]> {
  const { held = [] } = await navigator.locks.query();
  return held.flatMap(({ name }) => (name?.startsWith(LOCK_PREFIX) ? name.slice(LOCK_PREFIX.length) : []));
}
