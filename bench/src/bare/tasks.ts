import { binaryOf, type Handle } from "@clplay/cl-core";
import type { Configuration } from "@clplay/protocol";
import { median } from "../timing.ts";
import { Host } from "./host.ts";

interface Source {
  source: string;
  options?: string;
}

interface Matrices {
  source: string;
  side: number;
  configurations: Configuration[];
}

/** `platform` is a part of its name. Each task returns milliseconds, unless it says otherwise. */
export function tasksOn(platform: string) {
  let warm: Host | undefined;
  const host = () => {
    warm ??= new Host(platform);
    return warm;
  };
  const programs = new Map<string, Handle>();
  const kept = (source: string, options = "") => {
    const program = programs.get(source + options) ?? host().build(source, options).program;
    programs.set(source + options, program);
    return program;
  };
  const optionsOf = (side: number, { defines }: Configuration) =>
    Object.entries({ N: side, ...defines })
      .map(([name, value]) => `-D${name}=${value}`)
      .join(" ");

  function matrices(side: number) {
    const [a = 0n, b = 0n, c = 0n] = [1, 2, 0].map(() =>
      host().buffer(side * side * 4, Float32Array.from({ length: side * side }, Math.random)),
    );
    const multiply = (program: Handle, { defines, local }: Configuration, times: number) =>
      host().launch(program, "matmul", [a, b, c, side], [side, side / Number(defines.WORK)], local ?? undefined, times);
    return { a, b, c, multiply };
  }

  return {
    build({ source, options = "" }: Source) {
      const { program, milliseconds, status } = host().build(source, options);
      host().release([program]);
      return { milliseconds, status };
    },

    /** As a peer does that keeps no context. */
    buildOnNewContext({ source, options = "" }: Source) {
      const start = performance.now();
      const fresh = new Host(platform);
      const { program, status } = fresh.build(source, options);
      const milliseconds = performance.now() - start;
      fresh.release([program]);
      fresh.close();
      return { milliseconds, status };
    },

    binary({ source, options = "" }: Source) {
      const { program } = host().build(source, options);
      const start = performance.now();
      binaryOf(program);
      const milliseconds = performance.now() - start;
      host().release([program]);
      return milliseconds;
    },

    /** Makes two buffers, launches `k(in, out)`, reads both, and launches it again for the timing. */
    run({ source, count, repeats }: Source & { count: number; repeats: number }) {
      const program = kept(source);
      const start = performance.now();
      const data = [new Float32Array(count).map((_, at) => at), new Float32Array(count)];
      const buffers = data.map((content) => host().buffer(count * 4, content));
      host().launch(program, "k", buffers, [count], undefined, 1);
      for (const [at, buffer] of buffers.entries()) host().read(buffer, data[at] as Float32Array);
      host().launch(program, "k", buffers, [count], undefined, repeats);
      host().release([], buffers);
      return performance.now() - start;
    },

    /** The device's median time for `k(in, out)` on `float4`s, after a warm-up. */
    copy({ source, bytes }: Source & { bytes: number }) {
      const buffers = [new Float32Array(bytes / 4).map((_, at) => at), new Float32Array(bytes / 4)].map((content) =>
        host().buffer(bytes, content),
      );
      const samples = host().launch(kept(source), "k", buffers, [bytes / 16], undefined, 21);
      host().release([], buffers);
      return median(samples.slice(1));
    },

    /** The usual loop: for each configuration build, run 7 times and check. Returns the winner too. */
    sweep({ source, side, configurations, buildsOnce }: Matrices & { buildsOnce: boolean }) {
      const start = performance.now();
      const { a, b, c, multiply } = matrices(side);
      const [expected, actual] = [new Float32Array(side * side), new Float32Array(side * side)];
      const times = configurations.map((configuration, at) => {
        const options = optionsOf(side, configuration);
        const program = buildsOnce ? kept(source, options) : host().build(source, options).program;
        if (at === 0) {
          host().launch(program, "matmul_plain", [a, b, c, side], [side, side], undefined, 1);
          host().read(c, expected);
        }
        const time = median(multiply(program, configuration, 7));
        host().read(c, actual);
        if (!buildsOnce) host().release([program]);
        return actual.every((value, index) => Math.abs(value / (expected[index] ?? 0) - 1) <= 1e-5) ? time : Infinity;
      });
      return { milliseconds: performance.now() - start, winner: configurations[times.indexOf(Math.min(...times))] };
    },

    /** Each configuration's times, taken in turns. */
    duel({ source, side, configurations }: Matrices) {
      const { multiply } = matrices(side);
      const rounds = Array.from({ length: 41 }, () =>
        configurations.flatMap((configuration) =>
          multiply(kept(source, optionsOf(side, configuration)), configuration, 1),
        ),
      );
      return configurations.map((_, at) => rounds.slice(1).map((round) => round[at] ?? 0));
    },
  };
}

export type Tasks = ReturnType<typeof tasksOn>;
