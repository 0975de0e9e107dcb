import type { Elements } from "../data/index.ts";

/** From dark violet through teal to yellow, always growing lighter, so that it also reads without colour. */
export const HEAT = [
  [45, 20, 90],
  [50, 85, 150],
  [30, 150, 140],
  [120, 205, 85],
  [250, 235, 70],
];
const NOT_A_NUMBER = [255, 60, 60];

const HEAT_LEVELS = Array.from({ length: 256 }, (_, level) => {
  const place = (level / 256) * (HEAT.length - 1);
  const [from = [], to = []] = HEAT.slice(Math.floor(place));
  return from.map((channel, at) => channel + ((to[at] ?? 0) - channel) * (place % 1));
});

export function toHeat(
  elements: Elements,
  slot: number,
  [low, high]: [number, number],
  pixels: Uint8ClampedArray | Uint16Array,
) {
  const numbers = elements.numbers();
  const width = elements.layout.slots.length;
  for (let pixel = 0; pixel * width < numbers.length; pixel++) {
    const level = Math.floor((((numbers[pixel * width + slot] as number) - low) / (high - low)) * 255);
    pixels.set(HEAT_LEVELS[Math.max(0, Math.min(255, level))] ?? NOT_A_NUMBER, pixel * 4);
    pixels[pixel * 4 + 3] = 255;
  }
}
