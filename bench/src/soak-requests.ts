// What the soak asks for. Each request has a kernel name, a warning, an output and a value of its own, so any mix-up shows.
import {
  COMPILE_ONLY,
  type Device,
  documentOf,
  type MethodName,
  type ResultOf,
  type RunResult,
} from "@clplay/protocol";

export interface Kind {
  name: string;
  /** Its part of every hundred requests. */
  share: number;
  method: MethodName;
  /** Taken in turn: types of devices, or compile-only targets. */
  devices: string[];
  params?: object;
  /** Whether it writes outside its buffer, at its own index. */
  isFaulty?: boolean;
  /** Whether a lost process is told by an error, and not in a result. */
  failsByError?: boolean;
  isRight(result: never, id: number): boolean;
}

const kind = <Name extends MethodName>(
  method: Name,
  rest: Omit<Kind, "method" | "isRight">,
  isRight: (result: ResultOf<Name>, id: number) => boolean,
): Kind => ({ method, ...rest, isRight });

const MOSTLY_SIMULATED = ["cpu", "simulator", "simulator", "simulator", "simulator"];

const ran = ({ ok, build, buffers, output }: RunResult, id: number) =>
  ok && build.kernels[0]?.name === `own${id}` && buffers.out?.values[0] === id && output === `own${id}\n`;

const outcomeOf = ({ checks }: RunResult, check: string) => checks.find(({ name }) => name === check)?.outcome;

export const KINDS = [
  kind("build", { name: "builds", share: 50, devices: MOSTLY_SIMULATED }, ({ ok, kernels }, id) => {
    return ok && kernels[0]?.name === `own${id}`;
  }),
  kind("run", { name: "plain runs", share: 20, devices: MOSTLY_SIMULATED, params: { watch: false } }, ran),
  kind("run", { name: "watched runs", share: 5, devices: ["cpu"] }, (result, id) => {
    return ran(result, id) && outcomeOf(result, "bounds") === "passed";
  }),
  kind("run", { name: "runs with a fault", share: 3, devices: ["cpu"], isFaulty: true }, (result, id) => {
    return (
      outcomeOf(result, "bounds") === "failed" && result.diagnostics.some(({ message }) => message.includes(`[${id}]`))
    );
  }),
  kind("run", { name: "checks", share: 3, devices: ["cpu"], params: { check: true } }, (result, id) => {
    return ran(result, id) && outcomeOf(result, "races") === "passed";
  }),
  kind(
    "trace",
    { name: "traces", share: 8, devices: ["cpu", "simulator"], failsByError: true },
    ({ kernel, steps }, id) => {
      return kernel === `own${id}` && steps.some(({ values }) => values.mine === id);
    },
  ),
  kind("profile", { name: "profiles", share: 4, devices: ["cpu"] }, (result, id) => {
    return ran(result, id) && result.launches[0]?.kernel === `own${id}` && result.launches[0].bytesWritten === 4;
  }),
  kind(
    "asm",
    { name: "listings", share: 7, devices: ["cpu", "gfx1030", "llvm", "simulator"], failsByError: true },
    ({ ok, results }, id) =>
      ok && results.length > 0 && results.every(({ kernels }) => kernels[0]?.name === `own${id}`),
  ),
];

const BY_PERCENTILE = KINDS.flatMap((one) => Array<Kind>(one.share).fill(one));

/** Steps through the hundred in an order that mixes the kinds. */
export const kindOf = (id: number) => BY_PERCENTILE[(id * 37) % BY_PERCENTILE.length] as Kind;

export function requestFor(id: number, known: Device[], draw: number) {
  const { method, devices, params, isFaulty } = kindOf(id);
  const wanted = devices[draw % devices.length];
  const device = known.find(({ type }) => type === wanted)?.id ?? COMPILE_ONLY + wanted;
  const source = `#warning own${id}
kernel void own${id}(global int *out) { int mine = ${id}; out[${isFaulty ? "mine" : 0}] = mine; printf("own${id}\\n"); }`;
  const document = {
    ...documentOf("k.cl", source),
    buffers: { out: { type: "int", count: 1 } },
    launches: [{ kernel: `own${id}`, global: [1], args: [{ name: "out", buffer: "out" }] }],
  };
  return { id, method, params: { device, document, ...params } };
}
