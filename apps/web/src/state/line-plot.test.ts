import { builtinLayout, Elements, Envelope } from "@clplay/experiment/data";
import { expect, test } from "vitest";
import { fetchLines } from "./line-plot.ts";

function linesOf(values, first = 0) {
  const layout = builtinLayout("float");
  async function envelope(_, { count, buckets }) {
    const ends = new Envelope(1, count, buckets);
    ends.add(new Elements(layout, new Uint8Array(Float32Array.from(values.slice(first)).buffer)), 0);
    return ends.values;
  }
  return fetchLines({ envelope }, { name: "out", buffer: { layout } }, { first, count: values.length - first });
}

test("a short buffer is read out value by value, with all the digits", async () => {
  const { series, indexAt } = await linesOf([6.14e-5, 0.1, Number.NaN, -Infinity]);
  expect([0, 1, 2, 3].map(series[0].valueAt)).toEqual(["0.0000614", "0.1", "nan", "-inf"]);
  expect([indexAt(3), series[0].values.slice(2)]).toEqual(["3", [null, null]]);
});

test.each([3001, 100_003])(
  "every point of a ramp of %i is read out as the elements that it stands for",
  async (count) => {
    const { indices, series, indexAt } = await linesOf([...Array(count + 7).keys()], 7);
    expect(indices.map((_, point) => series[0].valueAt(point))).toEqual(indices.map((_, point) => indexAt(point)));
    expect(series[0].values).toEqual(indices);
    expect([indexAt(0).split(" to ")[0], indices.at(-1)]).toEqual(["7", count + 6]);
  },
);
