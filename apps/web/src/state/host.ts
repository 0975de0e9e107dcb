import type { Client } from "@clplay/protocol";
import type * as z from "zod";

export type AgentClient = Pick<Client, "call" | "closed">;
export type Refusal = "gone" | "noToken" | "wrongToken" | "outdated";

/** `localStorage` is for the whole browser, and `sessionStorage` for one tab. */
type Area = "localStorage" | "sessionStorage";

/** All that the state needs from the world. The shell passes the browser's, and tests pass their own. */
export interface Host {
  /** One attempt to reach the agent. */
  connect(): Promise<AgentClient | Refusal>;
  /** Takes the token, or a code to trade for it, from the address's fragment. Returns whether there was one. */
  takeCredentials(fragment: URLSearchParams): Promise<boolean>;
  address(): URL;
  setFragment(fragment?: string): void;
  /** The tab's history. Each entry knows the draft that was last shown at it. */
  history: { draftId(): string | undefined; mark(draftId: string): void; push(): void };
  readSetting<Value>(key: string, schema: z.ZodType<Value>, area?: Area): Value | undefined;
  writeSetting(key: string, value: unknown, area?: Area): void;
  /** The stored drafts, unchecked. */
  records: {
    get(id: string): Promise<unknown>;
    entries(): Promise<[id: string, record: unknown][]>;
    put(id: string, record: unknown): Promise<void>;
    delete(id: string): Promise<void>;
  };
  /** Takes a draft's lock, and gives the way to release it. Nothing if another tab has it. */
  lock(id: string): Promise<(() => void) | undefined>;
  /** The drafts that some tab has open. */
  lockedIds(): Promise<string[]>;
  pickFiles(): Promise<File[]>;
  download(name: string, ...parts: (string | Uint8Array)[]): void;
  /** False if the clipboard is not allowed. */
  copy(text: string): Promise<boolean>;
}
