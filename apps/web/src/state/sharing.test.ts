import { decodeLink, documentOf } from "@clplay/protocol";
import { expect, test, vi } from "vitest";
import { openPage } from "./testing/fake-host.ts";

test("Share keeps unknown fields, and lists them by name", async () => {
  const document = { ...documentOf("k.cl", ""), _note: "private", buffers: { x: { "x-customer": "Acme" } } };
  const copy = vi.fn(async (_link) => true);
  const { sharing, messages } = await openPage({ document }, { copy, address: () => new URL("http://localhost") });
  await sharing.share();
  expect(await decodeLink(copy.mock.calls[0][0])).toMatchObject(document);
  expect(messages.get().notices[0].items.at(-1)).toBe(
    'fields that the page does not show: _note, buffers.x["x-customer"]',
  );
});
