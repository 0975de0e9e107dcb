import type { LaunchOptions } from "@clplay/engine/run/launchable";
import { about } from "@clplay/experiment/plan";
import { sizesFrom } from "@clplay/experiment/typed";
import { badInput } from "@clplay/protocol";
import type { LaunchFlags } from "./flags.ts";

export function splitAssignment(text: string, flag: string): [name: string, value: string] {
  const at = text.indexOf("=");
  if (at < 1 || at === text.length - 1) throw badInput(`${flag} takes NAME=VALUE, not "${text}".`);
  return [text.slice(0, at), text.slice(at + 1)];
}

const sizesAfter = (flag: string, text?: string) =>
  text === undefined ? undefined : about(flag, () => sizesFrom(text));

export const launchOptionsOf = ({ kernel, global, local, offset, arg = [], timeout }: LaunchFlags): LaunchOptions => ({
  timeoutSeconds: timeout,
  overrides: {
    kernel,
    global: sizesAfter("--global", global),
    local: sizesAfter("--local", local),
    offset: sizesAfter("--offset", offset),
    args: new Map(arg.map((text) => splitAssignment(text, "--arg"))),
  },
});
