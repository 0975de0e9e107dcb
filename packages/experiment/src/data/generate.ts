import type { Init, Layout, ScalarName } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { type Content, fillWith, type Generator, repeating } from "./fill.ts";
import { randomWord } from "./random.ts";
import { isFloat, isWide, type Scalar, toScalar } from "./scalars.ts";
import { encodeElement, valuesContent } from "./values.ts";

type Random = Extract<Init, { kind: "random" }>;
type Ramp = Extract<Init, { kind: "ramp" }>;

/** A ramp whose start and step are below this stays exact in doubles, over the largest buffer. */
const SMALL = 2 ** 19;

export const RANDOM_BITS = 24;

export function randomRange({ min = 0, max }: Random, scalar: ScalarName): [Scalar, Scalar] {
  const range: [Scalar, Scalar] = [
    toScalar(min, scalar),
    toScalar(max ?? (isFloat(scalar) ? 1 : scalar === "char" ? 127 : 255), scalar),
  ];
  if (!Number.isFinite(Number(range[1]) - Number(range[0])))
    throw badInput("the random min and max must be a finite distance apart");
  if (range[0] > range[1]) throw badInput(`the random min ${range[0]} is above the max ${range[1]}`);
  return range;
}

function random(init: Random, scalar: ScalarName): Generator {
  const { seed = 0, bits = RANDOM_BITS } = init;
  const [low, high] = randomRange(init, scalar);
  const [min, span] = [Number(low), Number(high) - Number(low)];
  const [dropped, unit] = [32 - bits, 2 ** -bits];
  if (isFloat(scalar))
    return (out, first, slot, width) => {
      for (let at = slot; at < out.length; at += width)
        out[at] = min + span * ((randomWord(seed, first + at) >>> dropped) * unit);
    };
  if (!isWide(scalar))
    return (out, first, slot, width) => {
      for (let at = slot; at < out.length; at += width)
        out[at] = min + Math.floor((span + 1) * (randomWord(seed, first + at) / 2 ** 32));
    };
  const [start, choices] = [BigInt(low), BigInt(high) - BigInt(low) + 1n];
  const wide = (index: number) => (BigInt(randomWord(seed, index)) << 32n) | BigInt(randomWord(~seed, index));
  return { exact: (index) => start + (wide(index) % choices) };
}

export const rampOf = ({ start = 0, step = 1 }: Ramp, scalar: ScalarName): [start: Scalar, step: Scalar] => [
  toScalar(start, scalar),
  toScalar(step, isFloat(scalar) ? "double" : "long"),
];

function ramp(init: Ramp, scalar: ScalarName): Generator {
  const [origin, rise] = rampOf(init, scalar);
  const [start, step] = [Number(origin), Number(rise)];
  if (isFloat(scalar) || (Math.abs(start) < SMALL && Math.abs(step) < SMALL))
    return (out, first, slot, width) => {
      for (let at = slot; at < out.length; at += width) out[at] = start + step * (first + at);
    };
  if (isWide(scalar)) return { exact: (index) => BigInt(origin) + BigInt(rise) * BigInt(index) };
  const lowBits = Number(BigInt.asIntN(32, BigInt(rise)));
  return (out, first, slot, width) => {
    for (let at = slot; at < out.length; at += width) out[at] = start + Math.imul(lowBits, first + at);
  };
}

export function generatedContent(init: Exclude<Init, { kind: "file" }>, layout: Layout): Content {
  switch (init.kind) {
    case "zero":
      return { fill: (bytes) => bytes.fill(0) };
    case "constant":
      return { fill: repeating(encodeElement(init.value, layout)) };
    case "ramp":
      return { fill: fillWith(layout, (scalar) => ramp(init, scalar)) };
    case "random":
      return { fill: fillWith(layout, (scalar) => random(init, scalar)) };
    case "values":
      return valuesContent(init.values, layout);
  }
}
