import { isErrorOf, messageOf } from "@clplay/protocol";
import { createSlice } from "./slice.ts";

export interface Notice {
  text: string;
  tone?: "info" | "warning" | "error";
  /** A list below the text. */
  items?: string[];
  action?: { label: string; run(): unknown };
}

export interface Question {
  title: string;
  body: string;
  /** A list below the body. */
  items?: string[];
  /** The first is the safe one. */
  choices: string[];
  answer(choice?: string): void;
}

export type Messages = ReturnType<typeof createMessages>;

const INFO_MS = 6000;

/** What the page tells the user, and asks them. */
export function createMessages() {
  const slice = createSlice<{ notices: Notice[]; question?: Question }>({ notices: [] });

  const dismiss = (notice: Notice) =>
    slice.set(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));

  /** Plain news leaves by itself. Anything else stays until the user, or the returned function, dismisses it. */
  function notify(text: string, more: Omit<Notice, "text"> = {}): () => void {
    const notice = { text, ...more };
    slice.set(({ notices }) => ({ notices: [...notices.filter((other) => other.text !== text).slice(-3), notice] }));
    if (!more.tone && !more.action) setTimeout(() => dismiss(notice), INFO_MS);
    return () => dismiss(notice);
  }

  function report(error: unknown): undefined {
    if (!isErrorOf(error, "cancelled", "stale")) notify(messageOf(error), { tone: "error" });
  }

  /** Makes an action tell the user why it failed. */
  const reporting =
    <Args extends unknown[]>(action: (...args: Args) => unknown) =>
    async (...args: Args): Promise<void> => {
      try {
        await action(...args);
      } catch (error) {
        report(error);
      }
    };

  /** Resolves with the choice, or with nothing if the question is closed or another takes its place. */
  function ask<Choice extends string>(
    title: string,
    body: string,
    choices: Choice[],
    items?: string[],
  ): Promise<Choice | undefined> {
    slice.get().question?.answer();
    return new Promise((resolve) => {
      function answer(choice?: string) {
        slice.set({ question: undefined });
        resolve(choices.find((offered) => offered === choice));
      }
      slice.set({ question: { title, body, items, choices, answer } });
    });
  }

  return { ...slice, dismiss, notify, report, reporting, ask };
}
