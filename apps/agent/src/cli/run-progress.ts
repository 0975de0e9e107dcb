import type { RunOptions } from "@clplay/engine/run/run";
import type { Device } from "@clplay/protocol";
import type { JsonFlags } from "./flags.ts";
import { printable, showProgress } from "./terminal.ts";

/** Shows what each device is at, and its kernels' output. */
export function progressOnTerminal(flags: JsonFlags) {
  let doing = "Building";
  const startedAt = performance.now();
  const ticker = setInterval(
    () => showProgress(`${doing}: ${Math.round((performance.now() - startedAt) / 1000)} s`),
    1000,
  );
  const listenersFor = ({ name }: Device): RunOptions["on"] => ({
    progress({ phase, done, total }) {
      doing = `${total > 1 ? `${phase} step ${done + 1} of ${total}` : phase} on ${name}`;
    },
    output({ text }) {
      showProgress("");
      if (!flags.json) process.stdout.write(printable(text));
    },
  });
  return { listenersFor, stop: () => clearInterval(ticker) };
}
