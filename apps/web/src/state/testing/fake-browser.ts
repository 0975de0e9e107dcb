import { documentOf } from "@clplay/protocol";
import { createPageStore } from "../store.ts";
import { type FakeDisk, later } from "./fake-disk.ts";

export const EXAMPLE = documentOf("example.cl", "an example");

const never = new Promise(() => {});

/** Tabs that share storage, locks and an agent. Each of these takes a little time to answer, as the real ones do. */
export class FakeBrowser {
  readonly records = new Map();
  private readonly localStorage = new Map();
  private readonly locks = new Map();

  constructor(readonly disk: FakeDisk) {}

  /** With `isSent`, the command line has opened the tab. A reloaded or duplicated tab has the old one's `session`. */
  openTab({ session = new Map(), isSent = false } = {}) {
    const { records, locks } = this;
    const areas = { localStorage: this.localStorage, sessionStorage: session };
    const closing = new AbortController();
    const whileOpen = (promise) => promise.finally(() => (closing.signal.aborted ? never : undefined));
    // What a tab has sent to the storage is carried out even if the tab closes.
    const stored = (action) => (closing.signal.aborted ? never : whileOpen(later().then(action)));
    const call = (method, params, { signal = closing.signal, on = {} } = {}) => {
      const file = (event) => closing.signal.aborted || on.file(event);
      return whileOpen(this.disk.call(method, params, { signal, on: { file } }));
    };
    async function lock(id) {
      for (let waited = 0; waited === 0 || locks.has(id); waited += 10) {
        if (waited >= 400) return undefined;
        await whileOpen(later(waited === 0 ? 2 : 10));
      }
      locks.set(id, closing);
      return () => locks.delete(id);
    }
    const page = createPageStore({
      connect: async () => ({ call, closed: never }),
      takeCredentials: async () => isSent,
      address: () => new URL("http://localhost/"),
      setFragment() {},
      history: { mark() {} },
      download() {},
      readSetting: (key, _, area = "localStorage") => areas[area].get(key),
      writeSetting: (key, value, area = "localStorage") => areas[area].set(key, value),
      records: {
        get: (id) => stored(() => structuredClone(records.get(id))),
        entries: () => stored(() => structuredClone([...records])),
        put: (id, record) => stored(() => records.set(id, structuredClone(record))),
        delete: (id) => stored(() => records.delete(id)),
      },
      lock,
      lockedIds: async () => [...locks.keys()],
    });
    page.arrival.arrive(EXAMPLE);
    function close() {
      page.autosave.flush();
      closing.abort();
      for (const [id, holder] of locks) if (holder === closing) locks.delete(id);
    }
    return { ...page, session, close };
  }
}
