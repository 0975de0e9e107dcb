import { constants } from "node:os";
import { messageOf } from "@clplay/protocol/errors";
import { CommanderError } from "commander";
import { createCommands } from "./cli/command-table.ts";
import { complain, EXIT, printJson } from "./cli/terminal.ts";

/** Workers would keep the process alive, so it ends itself, once its output has been written. */
const exit = (status: number) => process.stdout.write("", () => process.stderr.write("", () => process.exit(status)));

// Exiting in place of dying lets the workers and the temporary folder be cleaned up.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  // A command that listens too, as `tune` does, ends in its own way.
  process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(128 + constants.signals[signal]));
}
/** As a shell gives it for SIGPIPE, which Windows lacks. */
const CLOSED_PIPE = 141;
process.stdout.on("error", () => process.exit(CLOSED_PIPE));

createCommands(exit)
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError && error.exitCode === 0) return exit(EXIT.done);
    const message = messageOf(error).replace(/^error: /, "");
    if (process.argv.includes("--json")) printJson({ error: { message } });
    else complain(message);
    return exit(EXIT.usage);
  });
