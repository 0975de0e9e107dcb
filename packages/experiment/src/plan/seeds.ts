import type { Init, Setup } from "@clplay/protocol";

/** With one seed, two random inputs would be equal. */
export function randomBeside(buffers: Setup["buffers"] = {}): Init & { kind: "random" } {
  const seeds = Object.values(buffers).flatMap(({ init }) => (init?.kind === "random" ? (init.seed ?? 0) : []));
  return { kind: "random", ...(seeds.length > 0 && { seed: Math.max(...seeds) + 1 }) };
}
