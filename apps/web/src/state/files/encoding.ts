import type { Messages } from "../messages.ts";

export const mayBecomeUtf8 = async (messages: Messages, reasons: string[]) =>
  (await messages.ask(
    "Save as UTF-8?",
    "Other programs may expect the encoding that a file has now.",
    ["Do not save", "Save as UTF-8"],
    reasons,
  )) === "Save as UTF-8";
