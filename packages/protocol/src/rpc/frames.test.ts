import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeFrame, encodeFrame, FrameError, fromBase64, toBase64 } from "../index.ts";

test("a binary frame is a length, the JSON and the bytes", () => {
  const json = '{"jsonrpc":"2.0","id":1,"result":{"name":"é"}}';
  const frame = encodeFrame({ id: 1, result: { name: "é", bytes: Uint8Array.of(7, 8) } });
  expect([...frame]).toEqual([47, 0, 0, 0, ...Buffer.from(json), 7, 8]);
});

test("results and events come back from their frames, with or without bytes", () => {
  const body = fc.record(
    { text: fc.string({ unit: "binary" }), bytes: fc.uint8Array() },
    { requiredKeys: ["text"], noNullPrototype: true },
  );
  const roundTrip = fc.property(body, fc.oneof(fc.nat(), fc.string()), (fields, id) => {
    for (const message of [
      { id, result: fields },
      { method: "frame", params: fields },
    ])
      expect(decodeFrame(encodeFrame(message))).toEqual({ jsonrpc: "2.0", ...message });
  });
  fc.assert(roundTrip, { seed: 5 });
});

test("anything else is a frame error", () => {
  const noise = fc.property(fc.oneof(fc.uint8Array(), fc.string(), fc.json()), (frame) => {
    expect(() => decodeFrame(frame)).toThrow(FrameError);
  });
  fc.assert(noise, { seed: 6, numRuns: 500 });
});

test("base64 agrees with Node's across its chunks", () => {
  const bytes = Uint8Array.from({ length: 100_001 }, (_, at) => at * 7);
  expect(toBase64(bytes)).toBe(Buffer.from(bytes).toString("base64"));
  expect(Buffer.compare(fromBase64(toBase64(bytes)), bytes)).toBe(0);
});
