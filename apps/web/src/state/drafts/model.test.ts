import { ClplayError, textFilesOf } from "@clplay/protocol";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { EXAMPLE, FakeBrowser } from "../testing/fake-browser.ts";
import { DOCUMENT, FakeDisk } from "../testing/fake-disk.ts";
import { settle } from "../testing/fake-host.ts";

const RUNS = Number(process.env.CLPLAY_MODEL_RUNS ?? (process.env.THOROUGH ? 400 : 100));
const QUIET_MS = 1500;
const NAMES = ["k.cl", "a.h", "b.h", "other.cl"];

/** Each text that the user types has a number of its own, by which it can be found anywhere. */
const typedIn = (value) => JSON.stringify(value ?? "").match(/typed\d+/g) ?? [];
const pick = (items, index) => items[index % items.length];

/** A user with tabs and another editor, and the texts that the page owes them. */
class World {
  readonly owed = new Set<string>();
  readonly browser: FakeBrowser;
  readonly disk: FakeDisk;
  readonly tabs = [];
  private count = 0;

  constructor(files) {
    this.disk = new FakeDisk(files);
    this.browser = new FakeBrowser(this.disk);
    // Only another editor's write counts as overwriting, and a file made anew where the user had removed one.
    const last = new Map();
    const { files: onDisk } = this.disk;
    this.disk.onWrite = (name, byPage) => {
      if (!byPage || !onDisk.has(name)) this.giveUp(onDisk.get(name) ?? last.get(name));
    };
    this.removeOnDisk = (name) => {
      if (onDisk.has(name)) last.set(name, onDisk.get(name));
      this.disk.write(name, undefined);
    };
  }

  giveUp(value) {
    for (const text of typedIn(value)) this.owed.delete(text);
  }

  fresh(kind) {
    const text = `${kind}${++this.count}`;
    if (kind === "typed") this.owed.add(text);
    return text;
  }

  /** Typing over a text in one tab does not give up the copy that another tab shows. */
  async typeOver(tab, old, type) {
    const showsIt = (other) => other !== tab && typedIn(other.drafts.document()).includes(typedIn(old)[0]);
    const isCopied = this.tabs.some(showsIt);
    type(this.fresh("typed"));
    if (isCopied) await settle(QUIET_MS);
    const isOnDisk = typedIn([...this.disk.files]).includes(typedIn(old)[0]);
    if (!isCopied || isOnDisk || !this.tabs.some(showsIt)) this.giveUp(old);
  }

  openTab(options) {
    if (this.tabs.length === 3) this.tabs.shift().close();
    this.tabs.push(this.browser.openTab(options));
  }

  closeTab(tab) {
    this.tabs.splice(this.tabs.indexOf(tab), 1)[0].close();
  }
}

const fileOf = (tab, index) => pick(Object.keys(textFilesOf(tab.drafts.document())), index);

/** The page may refuse an action, with a message. Any other error fails the test. */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof ClplayError)) throw error;
  }
}

async function withRow(tab, index, isDeleted, action) {
  const row = pick(
    (await tab.storage.rows()).filter((other) => other.isDeleted === isDeleted),
    index,
  );
  if (row) await action(row);
}

const choosing = (choice) => (_, tab, index) => {
  const conflict = pick(Object.entries(tab.disk.get().conflicts), index);
  return conflict && tab.disk[choice](...conflict);
};

/** Each has a weight, and is given the world, a tab that has loaded, and a number to choose by. */
const ACTIONS = {
  type: [
    8,
    (world, tab, index) => {
      const name = fileOf(tab, index);
      return world.typeOver(tab, tab.drafts.document().files[name], (text) => tab.drafts.setText(name, text));
    },
  ],
  typeOptions: [
    2,
    (world, tab) => world.typeOver(tab, tab.drafts.document().options, (options) => tab.drafts.typeIn({ options })),
  ],
  save: [4, (_, tab) => tab.saving.save()],
  keepMine: [4, choosing("keepMine")],
  loadFromDisk: [4, choosing("takeFromDisk")],
  addFile: [1, (_, tab, index) => tab.files.add(pick(NAMES, index))],
  renameFile: [1, (_, tab, index) => tab.files.rename(fileOf(tab, index), pick(NAMES, index >> 2))],
  deleteFile: [
    1,
    (_, tab, index) => {
      const removed = tab.files.remove(fileOf(tab, index));
      tab.messages.get().question?.answer("Delete");
      return removed;
    },
  ],
  dropHeader: [
    1,
    (world, tab) => {
      const bytes = new TextEncoder().encode(world.fresh("dropped"));
      const file = { name: "a.h", size: bytes.length, arrayBuffer: async () => bytes.buffer };
      return tab.opener.openFiles({ files: new Map([["a.h", file]]), skipped: [] });
    },
  ],
  restoreVersion: [
    1,
    (_, tab, index) => {
      const version = pick(tab.drafts.current().versions ?? [], index);
      return version && tab.files.restore(version);
    },
  ],

  example: [3, (_, tab) => tab.arrival.openExample(EXAMPLE)],
  link: [1, (_, tab) => tab.arrival.openForeign({ ...EXAMPLE, options: "-w" }, "#s=1.link")],
  backToMyWork: [1, (_, tab) => tab.arrival.backToOwnDraft()],
  openRow: [2, (_, tab, index) => withRow(tab, index, false, ({ id }) => tab.arrival.openStored(id))],
  deleteRow: [2, (_, tab, index) => withRow(tab, index, false, ({ id }) => tab.storage.remove(id))],
  undoDeletion: [1, (_, tab, index) => withRow(tab, index, true, ({ id }) => tab.storage.restore(id))],
  deleteForGood: [
    1,
    (world, tab, index) =>
      withRow(tab, index, true, ({ id, draft }) => {
        world.giveUp(draft);
        return tab.storage.removeForGood(id);
      }),
  ],

  newTab: [3, (world) => world.openTab()],
  duplicateTab: [1, (world, tab) => world.openTab({ session: new Map(tab.session) })],
  closeTab: [2, (world, tab) => world.closeTab(tab)],
  reload: [
    2,
    (world, tab) => {
      world.closeTab(tab);
      world.openTab({ session: tab.session });
    },
  ],
  startClplay: [
    3,
    (world) => {
      world.disk.starts++;
      world.openTab({ isSent: true });
    },
  ],

  writeOnDisk: [4, (world, _, index) => world.disk.write(pick(NAMES, index), world.fresh("theirs"))],
  deleteOnDisk: [1, (world, _, index) => world.removeOnDisk(pick(NAMES, index))],
  renameOnDisk: [
    1,
    (world, _, index) => {
      const [from, to] = [pick(NAMES, index), pick(NAMES, index >> 2)];
      if (from === to || !world.disk.files.has(from)) return;
      world.disk.write(to, world.disk.files.get(from));
      world.removeOnDisk(from);
    },
  ],
  writeDocument: [
    2,
    (world, _, index) => {
      if (!world.disk.files.has(DOCUMENT)) return;
      const text = world.fresh("theirs");
      world.disk.write(DOCUMENT, documentWith(pick([{ "a.h": text }, { "a.h": { path: "a.h" } }, {}], index), text));
    },
  ],
};

const documentWith = (files, options) =>
  JSON.stringify({ version: 1, main: "k.cl", files: { "k.cl": { path: "k.cl" }, ...files }, options });

/** Goes through Recent work and Earlier versions in a new tab, as a user who misses something would. */
async function reachable({ browser, disk, tabs }: World) {
  for (const tab of tabs) tab.close();
  const tab = browser.openTab();
  const done = async (promise?) => (await Promise.all([promise, settle(QUIET_MS)]))[0];
  await done();
  const found = typedIn([...disk.files]);
  for (const { id, problem } of await done(tab.storage.rows())) {
    expect(problem).toBeUndefined();
    await done(tab.arrival.openStored(id));
    const { document, versions } = tab.drafts.current();
    found.push(...typedIn([document, versions]));
  }
  return found;
}

const step = fc.record({
  action: fc.oneof(...Object.entries(ACTIONS).map(([name, [weight]]) => ({ weight, arbitrary: fc.constant(name) }))),
  tab: fc.nat(2),
  index: fc.nat(15),
  // After a short wait, the next step meets this one's reads and writes still under way.
  wait: fc.constantFrom(QUIET_MS, QUIET_MS, 0, 3, 25),
});

test.each([
  ["a folder", { "k.cl": "kernel", "a.h": "header" }],
  ["a document", { "k.cl": "kernel", "a.h": "header", [DOCUMENT]: documentWith({ "a.h": "inline" }, "") }],
])(
  "on %s, every text that the user typed and did not overwrite or delete can be reached",
  async (_, files) => {
    const property = fc.asyncProperty(fc.array(step, { maxLength: 60, size: "max" }), async (steps) => {
      vi.clearAllTimers();
      let ids = 0;
      vi.spyOn(crypto, "randomUUID").mockImplementation(() => `row ${ids++}`);
      const world = new World(files);
      const errors = [];
      ACTIONS.startClplay[1](world);
      await settle(QUIET_MS);
      for (const { action, tab: at, index, wait } of steps) {
        const tab = pick(
          world.tabs.filter(({ drafts }) => drafts.get().isLoaded),
          at,
        );
        const running = attempt(() => (tab ? ACTIONS[action][1](world, tab, index) : world.openTab()));
        running.catch((error) => errors.push(error));
        if (action.startsWith("type")) await running;
        await settle(wait);
      }
      await settle(QUIET_MS);
      const found = await reachable(world);
      vi.restoreAllMocks();
      expect(errors).toEqual([]);
      expect([...world.owed].filter((text) => !found.includes(text))).toEqual([]);
    });
    await fc.assert(property, { seed: 14_680, numRuns: RUNS });
  },
  600_000,
);
