import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ClplayError, decodeLink, documentOf, encodeLink, isLink, limits } from "./index.ts";

const ORIGIN = "http://localhost:4680";
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const linkOf = (text) => `${ORIGIN}/#s=1.${deflateSync(text).toString("base64url")}`;
const [storedLink, storedDocument] = [fixture("format-1.link.txt").trim(), JSON.parse(fixture("format-1.clplay.json"))];

test("a link of format 1 opens, whatever its port", async () => {
  expect(await decodeLink(storedLink)).toEqual(storedDocument);
  expect(await decodeLink(` ${storedLink.replace("4680", "9")}\n`)).toEqual(storedDocument);
});

test("any text and any unknown field come back from a link", async () => {
  const roundTrip = fc.asyncProperty(fc.string({ unit: "binary" }), fc.json({ maxDepth: 3 }), async (text, json) => {
    const document = { ...documentOf("k.cl", text), options: text, later: JSON.parse(json) };
    const link = await encodeLink(document, ORIGIN);
    expect(isLink(link)).toBe(true);
    expect(JSON.stringify((await decodeLink(link)).later)).toBe(JSON.stringify(document.later));
    expect(await decodeLink(link)).toMatchObject({ files: { "k.cl": text }, options: text });
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 100 });
});

test("a link that is cut short or has a wrong character never opens as another document", async () => {
  const place = fc.integer({ min: storedLink.indexOf(".") + 1, max: storedLink.length - 1 });
  const damage = fc.asyncProperty(place, fc.constantFrom("A", "_", "%", "é"), async (at, character) => {
    await expect(decodeLink(storedLink.slice(0, at))).rejects.toThrow("damaged or cut short");
    const outcome = await decodeLink(storedLink.slice(0, at) + character + storedLink.slice(at + 1)).catch((e) => e);
    if (outcome instanceof ClplayError) expect(outcome.message).toContain("damaged");
    else expect(outcome).toEqual(storedDocument);
  });
  await fc.assert(damage, { seed: 2, numRuns: 200 });
});

test("a newer link, or a newer document in a link, is refused as newer", async () => {
  await expect(decodeLink(`${ORIGIN}/#s=2.any~thing`)).rejects.toThrow("format 2");
  await expect(decodeLink(linkOf('{"version":3}'))).rejects.toThrow("format 3");
});

test("a link cannot name a file on the recipient's disk", async () => {
  const link = linkOf(JSON.stringify(documentOf("k.cl", { path: "secret.txt" })));
  await expect(decodeLink(link)).rejects.toThrow("only a document opened from the command line");
});

test("a link bomb is refused with the limit", async () => {
  await expect(decodeLink(linkOf(Buffer.alloc(2 * limits.linkBytes, " ")))).rejects.toThrow("limited to 32 MiB");
  await expect(decodeLink(`${ORIGIN}/#s=1.${"A".repeat(limits.linkCharacters)}`)).rejects.toThrow("2,000,000");
});

test("a document too large for a link is refused when sharing", async () => {
  const document = documentOf("k.cl", " ".repeat(limits.linkBytes));
  await expect(encodeLink(document, ORIGIN)).rejects.toThrow("Save a document instead");
});
