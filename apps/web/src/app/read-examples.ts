import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ClDocument } from "@clplay/protocol";
import type { Example } from "@/shell/header.tsx";

/** The first is what a new user sees. */
const TITLES = {
  square: "Vector square",
  saxpy: "SAXPY",
  reduction: "Two-pass reduction",
  matmul: "Tiled matrix product",
  transpose: "Transpose in three versions",
  histogram: "Histogram with atomics",
  blur: "Image blur",
  mandelbrot: "Mandelbrot set",
  nbody: "N-body simulation",
  race: "A data race",
  border: "A wrong border",
  "tour/means": "Row means, wrong and slow",
};

/** Runs when the page is built. */
export function readExamples(): Example[] {
  const read = (name: string) => readFileSync(join(process.cwd(), "../../examples", name), "utf8");
  return Object.entries(TITLES).map(([name, title]) => {
    // The page shows no cases, and they would outlast the example in what a user makes of it.
    const { cases: _, ...document }: ClDocument = JSON.parse(read(`${name}.clplay.json`));
    return { title, document: { ...document, files: { [document.main]: read(join(dirname(name), document.main)) } } };
  });
}
