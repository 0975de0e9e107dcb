import { ClplayError, documentOf } from "@clplay/protocol";
import { afterEach, beforeEach, vi } from "vitest";
import { newDraft } from "../drafts/draft.ts";
import { createPageStore } from "../store.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.clearAllTimers().useRealTimers());

/** Lets promises, and the timers of so many milliseconds, run. */
export const settle = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);

export const DEVICES = [
  { id: "cpu", name: "A processor", platform: "One", type: "cpu" },
  { id: "gpu", name: "A card", platform: "Two", type: "gpu" },
];

export const error = (message, more = {}) => ({ severity: "error", message, file: "k.cl", line: 1, ...more });

export const built = (more = {}) => ({
  ok: true,
  buildId: "b",
  log: "",
  kernels: [],
  diagnostics: [],
  buildMs: 5,
  cached: false,
  ...more,
});

/** An agent whose requests stay open until the test answers them, in any order. */
function fakeAgent() {
  const requests = [];
  let hangUp = () => {};
  const call = (method, params, { signal, on = {} } = {}) =>
    new Promise((resolve, reject) => {
      if (method === "devices") return resolve({ devices: DEVICES, problems: [] });
      if (signal?.aborted) return reject(new ClplayError("cancelled", "Cancelled."));
      const settling = (end) => (value) => {
        end(value);
        return settle();
      };
      requests.push({ method, params, signal, on, answer: settling(resolve), fail: settling(reject) });
    });
  const all = (method) => requests.filter((request) => request.method === method);
  return {
    connect: async () => ({
      call,
      closed: new Promise((resolve) => {
        hangUp = resolve;
      }),
    }),
    hangUp: () => hangUp(),
    all,
    last: (method) => all(method).at(-1),
  };
}

/** A connected store that shows a draft of `k.cl`. */
export async function openPage(draft = {}, overrides = {}) {
  const agent = fakeAgent();
  const stored = new Map();
  const settings = new Map();
  const host = {
    connect: agent.connect,
    readSetting: (key) => settings.get(key),
    writeSetting: (key, value) => settings.set(key, value),
    records: {
      get: async (id) => stored.get(id),
      entries: async () => [...stored],
      put: async (id, record) => void stored.set(id, structuredClone(record)),
      delete: async (id) => void stored.delete(id),
    },
    lock: async () => () => {},
    ...overrides,
  };
  const page = createPageStore(host);
  page.connection.keepOpen();
  async function open(more = {}) {
    await page.autosave.open(newDraft(documentOf("k.cl", "first"), more));
    await settle();
  }
  await open(draft);
  return {
    ...page,
    agent,
    host,
    stored,
    open,
    type(text) {
      page.drafts.setText("k.cl", text);
      return settle();
    },
    choose(choice) {
      page.messages.get().question.answer(choice);
      return settle();
    },
  };
}
