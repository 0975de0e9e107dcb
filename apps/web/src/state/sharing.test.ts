import { decodeLink, documentOf } from "@clplay/protocol";
import { expect, test, vi } from "vitest";
import { openPage, settle } from "./testing/fake-host.ts";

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

test("Share keeps a document's cases with the data that only they read, and says so", async () => {
  const cases = [{ name: "a", buffers: { x: { expect: { file: "a.npy" } } } }];
  const document = { version: 2, main: "k.cl", files: { "k.cl": "", "a.npy": { base64: "AAAA" } }, cases };
  const copy = vi.fn(async (_link) => true);
  const { sharing, messages } = await openPage({ document }, { copy, address: () => new URL("http://localhost") });
  await sharing.share();
  expect(await decodeLink(copy.mock.calls[0][0])).toMatchObject(document);
  expect(messages.get().notices[0].items.at(-1)).toContain("test cases");
});

test("an export with data files comes as one archive", async () => {
  const download = vi.fn();
  const { agent, sharing } = await openPage({}, { download });
  const exported = sharing.exportAs("python");
  await settle();
  const [{ params, answer }] = agent.all("export");
  const bytes = Uint8Array.of(0x50, 0x4b);
  answer({ name: "k.py", text: "", bytes });
  await exported;
  expect([params.to, params.archive, download.mock.calls]).toEqual(["python", true, [["k.py.zip", bytes]]]);
});
