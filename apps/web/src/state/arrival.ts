import { type ClDocument, decodeLink } from "@clplay/protocol";
import * as z from "zod";
import type { Connection } from "./connection.ts";
import { draftOfOpening, isWorkOn, refreshed, withOverrides } from "./disk/opening.ts";
import type { DiskSync } from "./disk/sync.ts";
import type { Autosave } from "./drafts/autosave.ts";
import type { Drafts } from "./drafts/current.ts";
import { type Draft, isUntouched, newDraft } from "./drafts/draft.ts";
import type { DraftStorage } from "./drafts/storage.ts";
import type { Host } from "./host.ts";
import type { Messages } from "./messages.ts";
import { newestOnly } from "./newest.ts";

const SEEN_KEY = "clplay.opening";

const fragmentOf = (link: string) => link.trim().replace(/^[^#]*/, "");

interface Needs {
  host: Host;
  connection: Connection;
  messages: Messages;
  drafts: Drafts;
  storage: DraftStorage;
  autosave: Autosave;
  disk: DiskSync;
}

export type Arrival = ReturnType<typeof createArrival>;

/** How a tab comes by its draft. */
export function createArrival({ host, connection, messages, drafts, storage, autosave, disk }: Needs) {
  /** Someone else's document opens beside the user's own work, never in place of it, and waits for their consent. */
  const openForeign = (document: ClDocument, link?: string) =>
    autosave.open(newDraft(document, { consent: "none", link }));

  const openExample = (document: ClDocument) => autosave.open(newDraft(document, { isExample: true }));

  const openLink = async (link: string) => openForeign(await decodeLink(link), fragmentOf(link));

  /** As if it had been entered in the address bar, so that Back returns from it. */
  async function openPastedLink(link: string): Promise<void> {
    const document = await decodeLink(link);
    host.history.push();
    await openForeign(document, fragmentOf(link));
  }

  const storedDrafts = async () =>
    (await storage.list()).flatMap(({ draft, isDeleted }) => (draft && !isDeleted ? draft : []));

  const openStored = (id: string) => autosave.resume(id, (draft) => ({ ...draft, link: undefined }));

  /** The newest draft that is more than a link which somebody sent. */
  async function latestOwnDraft(): Promise<Draft | undefined> {
    const all = await storedDrafts();
    return all.find((draft) => !isUntouched(draft)) ?? all.find(({ consent }) => consent === undefined);
  }

  async function backToOwnDraft(): Promise<void> {
    const draft = await latestOwnDraft();
    if (draft && draft.id !== drafts.current().id) await openStored(draft.id);
    else messages.notify("Your other documents are under File, Recent work.");
  }

  async function draftOfThisTab(): Promise<Draft | undefined> {
    if (drafts.get().isLoaded) return drafts.current();
    const id = autosave.idOfThisTab();
    const stored = id === undefined ? undefined : await storage.read(id).catch(() => undefined);
    if (stored && !stored.draft)
      messages.notify(`This tab's work cannot be opened. ${stored.problem} It is kept under File, Recent work.`, {
        tone: "error",
      });
    return stored?.draft;
  }

  /** Opens what the command line named, unless this browser has shown it before and was not sent here for it. */
  async function openNamed(id: string | undefined, isAskedFor: boolean): Promise<void> {
    const { opening } = await connection.call("opening", { id });
    if (!opening || (!isAskedFor && opening.id === host.readSetting(SEEN_KEY, z.string()))) return;
    host.writeSetting(SEEN_KEY, opening.id);
    // The same thing goes on with the work that was done on it: this tab's own edits, or else the latest.
    const earlier = (await storedDrafts().catch(() => [])).filter((draft) => isWorkOn(opening, draft));
    const edited = earlier.filter(({ editedAt }) => editedAt !== undefined);
    const own = edited.find((draft) => draft.id === autosave.idOfThisTab() && draft.copyOf === undefined);
    const shown = drafts.current();
    const isShown = isWorkOn(opening, shown) && shown.copyOf === undefined && shown.editedAt !== undefined;
    const chosen = (isShown ? shown : own) ?? edited[0] ?? earlier[0];
    if (chosen) await autosave.resume(chosen.id, (draft) => withOverrides(opening, refreshed(opening, draft)));
    else await autosave.open(withOverrides(opening, draftOfOpening(opening)));
    disk.rewatch();
  }

  /** Decides what the tab shows, from its address, the command line and what it showed before. */
  async function followAddress(connect?: () => void): Promise<Draft | undefined> {
    const fragment = new URLSearchParams(host.address().hash.slice(1));
    const openingId = fragment.get("open") ?? undefined;
    const hadCredentials = await host.takeCredentials(fragment);
    connect?.();
    const own = await draftOfThisTab();
    if (fragment.has("s")) {
      if (own?.link !== host.address().hash) await messages.reporting(openLink)(host.address().href);
    } else if (connect || hadCredentials) {
      await connection.attempt();
      if (connection.isOpen()) await messages.reporting(openNamed)(openingId, hadCredentials);
    }
    return own;
  }

  /** Examples and copies that this tab has left. The storage drops those, and Back must still find them. */
  const spares = new Map<string, Draft>();

  async function returnTo(id: string, otherwise: ClDocument): Promise<void> {
    const stored = await storage.read(id).catch(() => undefined);
    const spare = spares.get(id);
    if (stored?.draft && !stored.isDeleted) await autosave.resume(id);
    else await (!stored && spare ? autosave.open(spare) : openExample(otherwise));
  }

  /** The address holds a link only while it is true of the draft, so that a reload never shows older work. */
  function showInAddress(): void {
    host.setFragment(drafts.current().link);
    host.history.mark(drafts.current().id);
  }

  const nextMove = newestOnly();

  /**
   * After Back, Forward or a new address. Where an entry's draft is gone, the first document stands in.
   * A link that cannot be opened stays in the address, to be mended.
   */
  async function followHistory(firstDocument: ClDocument): Promise<void> {
    const { ifNewest } = nextMove();
    const id = host.history.draftId();
    if (id === undefined) await followAddress();
    else if (id !== drafts.current().id) await returnTo(id, firstDocument);
    ifNewest(() => (id === undefined ? host.history.mark(drafts.current().id) : showInAddress()))();
  }

  async function arrive(firstDocument: ClDocument): Promise<void> {
    connection.onOpen(() => {
      const opened = ({ id, name }: { id: string; name: string }) =>
        messages.notify(`${name} was opened from the command line.`, {
          action: { label: "Show it here", run: () => openNamed(id, true) },
        });
      connection.call("openings", {}, { on: { opened } }).catch(() => {});
    });
    const own = await followAddress(connection.keepOpen);
    if (!drafts.get().isLoaded) {
      const earlier = own ?? (await latestOwnDraft().catch(() => undefined));
      if (!earlier || !(await autosave.resume(earlier.id).catch(messages.report))) await openExample(firstDocument);
    }
    showInAddress();
    drafts.subscribe(({ draft }, { draft: before }) => {
      if (draft.id !== before.id && (before.isExample || before.copyOf)) spares.set(before.id, before);
      if (draft.id !== before.id || draft.link !== before.link) showInAddress();
    });
  }

  return { arrive, followHistory, openForeign, openExample, openPastedLink, openNamed, openStored, backToOwnDraft };
}
