import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EXAMPLE, FakeBrowser } from "../testing/fake-browser.ts";
import { FakeDisk } from "../testing/fake-disk.ts";
import { settle } from "../testing/fake-host.ts";
import { checkDraft } from "./draft.ts";

const fixture = (format) =>
  JSON.parse(readFileSync(new URL(`../../../../../e2e/fixtures/autosave-${format}.json`, import.meta.url), "utf8"));
const done = async (promise?) => (await Promise.all([promise, settle(1000)]))[0];

function newBrowser() {
  const browser = new FakeBrowser(new FakeDisk({ "k.cl": "first" }));
  const texts = () => [...browser.records.values()].map(({ document }) => document.files[document.main]);
  return { browser, texts, openTab: (options?) => done(browser.openTab(options)) };
}

test("a copy goes when it is left or listed, but only while its original holds the same", async () => {
  const { texts, openTab } = newBrowser();
  const first = await openTab();
  await done(first.drafts.setText("example.cl", "old"));
  const [left, closed, kept] = [await openTab(), await openTab(), await openTab()];
  closed.close();
  await done(left.arrival.openExample(EXAMPLE));
  await done(first.storage.rows());
  expect(texts()).toEqual(["old", "old", "an example"]);
  await done(first.drafts.setText("example.cl", "new"));
  await done(kept.arrival.openExample(EXAMPLE));
  expect(texts()).toEqual(["new", "old", "an example", "an example"]);
});

test("a tab that waited for a row gets what the other tab wrote last", async () => {
  const { browser, texts, openTab } = newBrowser();
  const first = await openTab();
  await done(first.drafts.setText("example.cl", "old"));
  const second = browser.openTab();
  await settle(100);
  first.drafts.setText("example.cl", "last words");
  first.close();
  await done();
  expect([second.drafts.document().files["example.cl"], texts()]).toEqual(["last words", ["last words"]]);
});

test("a row that another tab has open cannot be deleted", async () => {
  const { openTab } = newBrowser();
  const [first, second] = [await openTab(), await openTab()];
  await done(expect(second.storage.remove(first.drafts.current().id)).rejects.toThrow("open in another tab"));
});

test("format 2 is read as it is, and format 1 whole", () => {
  expect(checkDraft(fixture(2))).toEqual(fixture(2));
  const { savedAt, ...rest } = fixture(1);
  expect(checkDraft(fixture(1))).toEqual({ ...rest, format: 2, createdAt: savedAt, editedAt: savedAt });
});

test("an untouched record of format 1 may be the last copy of a text, and is kept", async () => {
  const { browser, openTab } = newBrowser();
  const { consent: _, disk: __, ...copy } = { ...fixture(1), isUntouched: true };
  browser.records.set(copy.id, copy);
  const tab = await openTab();
  expect(tab.drafts.document()).toEqual(copy.document);
  await done(tab.arrival.openExample(EXAMPLE));
  expect(browser.records.get(copy.id).document).toEqual(copy.document);
});
