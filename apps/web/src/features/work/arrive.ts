import { type ClDocument, decodeLink } from "@clplay/protocol";
import * as z from "zod";
import { call, connectionAttempt, isConnected, onEachConnection, stayConnected } from "@/agent/connection.ts";
import { takeCredentials } from "@/agent/token.ts";
import { setFragment } from "@/ui/address.ts";
import { notify, reporting } from "@/ui/notices.tsx";
import { readSetting, writeSetting } from "@/ui/settings.ts";
import { workOfOpening } from "../disk/opening.ts";
import { rewatch } from "../disk/sync.ts";
import { idOfThisTab, openWork } from "./autosave.ts";
import { listWork, readWork } from "./storage.ts";
import { currentWork, useWork } from "./store.ts";
import { newWork, type Work } from "./work.ts";

const SEEN_KEY = "clplay.opening";

/** Someone else's document opens beside the user's own work, never in place of it, and waits for their consent. */
export const openForeign = (document: ClDocument, link?: string) =>
  openWork(newWork(document, { consent: "none", isUntouched: true, link }));

export const openLink = async (link: string) => openForeign(await decodeLink(link), link.trim().replace(/^[^#]*/, ""));

/** The newest work that is more than a link which somebody sent. */
export async function latestOwnWork(): Promise<Work | undefined> {
  const all = (await listWork()).flatMap(({ work }) => work ?? []);
  return all.find(({ isUntouched }) => !isUntouched) ?? all.find(({ consent }) => consent === undefined);
}

async function workOfThisTab(): Promise<Work | undefined> {
  if (useWork.getState().isLoaded) return currentWork();
  const id = idOfThisTab();
  const stored = id === undefined ? undefined : await readWork(id).catch(() => undefined);
  if (stored && !stored.work)
    notify(`This tab's work cannot be opened. ${stored.problem} It is kept under File, Recent work.`, {
      tone: "error",
    });
  return stored?.work;
}

/** Opens what the command line named, unless this browser has shown it before and was not sent here for it. */
async function openNamed(id: string | undefined, isAskedFor: boolean): Promise<void> {
  const { opening } = await call("opening", { id });
  if (!opening || (!isAskedFor && opening.id === readSetting(SEEN_KEY, z.string()))) return;
  writeSetting(SEEN_KEY, opening.id);
  await openWork(await workOfOpening(opening));
  rewatch();
}

/** Decides what the tab shows, from its address, the command line and what it showed before. */
async function followAddress(connect?: () => void): Promise<Work | undefined> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const openingId = fragment.get("open") ?? undefined;
  const hadCredentials = await takeCredentials(fragment);
  connect?.();
  const own = await workOfThisTab();
  if (fragment.has("s")) {
    if (own?.link !== location.hash) await reporting(openLink)(location.href);
  } else if (connect || hadCredentials) {
    await connectionAttempt();
    if (isConnected()) await reporting(openNamed)(openingId, hadCredentials);
  }
  return own;
}

export async function arrive(firstDocument: ClDocument): Promise<void> {
  onEachConnection(() => {
    const opened = ({ id, name }: { id: string; name: string }) =>
      notify(`${name} was opened from the command line.`, {
        action: { label: "Show it here", run: () => openNamed(id, true) },
      });
    call("openings", {}, { on: { opened } }).catch(() => {});
  });
  const own = await followAddress(stayConnected);
  if (!useWork.getState().isLoaded) {
    await openWork(
      own ?? (await latestOwnWork().catch(() => undefined)) ?? newWork(firstDocument, { isUntouched: true }),
    );
  }
  addEventListener("hashchange", () => followAddress());
  // The address holds a link only while it is true of the work, so that a reload never shows older work.
  setFragment(currentWork().link);
  useWork.subscribe(
    ({ work }, before) => (work.link !== before.work.link || work.id !== before.work.id) && setFragment(work.link),
  );
}
