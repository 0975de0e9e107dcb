import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";

const AUTOSAVE_1 = JSON.parse(readFileSync(new URL("fixtures/autosave-1.json", import.meta.url), "utf8"));

/** Reads a record of the autosave or, given one, writes it and makes it this tab's. */
const stored = (page, id, record?) =>
  page.evaluate(
    async ([key, value]) => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const store = (await done(indexedDB.open("clplay"))).transaction("work", "readwrite").objectStore("work");
      if (value) sessionStorage.setItem("clplay.work", JSON.stringify(key));
      return done(value ? store.put(value, key) : store.get(key));
    },
    [id, record],
  );

test("keeps work and layout over a reload", async ({ playground }) => {
  const { page } = playground;
  const width = async () => Math.round((await playground.results.boundingBox()).width);
  await playground.pick("oclg");
  await playground.options.fill("-w");
  const before = await width();
  await page.getByRole("separator", { name: "Resize the results" }).press("ArrowLeft");
  await expect.poll(width).toBeGreaterThan(before);
  const resized = await width();
  await playground.append("// last words");
  await page.reload();
  await expect(playground.text).toContainText(/last\swords/);
  await expect(playground.options).toHaveValue("-w");
  await expect(playground.device).toHaveValue(/^oclg/);
  expect(await width()).toBe(resized);
});

test("edits in two tabs, loses neither, and finds both among the recent work", async ({
  playground,
  newTab,
  agent,
}) => {
  await playground.append("// both");
  const second = await (await newTab(playground.page.context())).open(agent.origin);
  await second.append(" second");
  await playground.append(" first");
  for (const tab of [playground, second]) await tab.page.reload();
  await expect(playground.text).toContainText(/both\sfirst$/);
  await expect(second.text).toContainText(/both\ssecond$/);
  await second.page.close();
  await playground.menu("File", "New");
  await expect(playground.tab("kernel.cl")).toBeVisible();
  await playground.menu("File", "Recent work…");
  await expect(playground.dialog.getByRole("button", { name: /^square\.cl/ })).toHaveCount(2);
  await playground.dialog
    .getByRole("button", { name: /^square\.cl/ })
    .first()
    .click();
  await expect(playground.text).toContainText("both");
});

test("opens an autosave of format 1 whole", async ({ playground }) => {
  await stored(playground.page, AUTOSAVE_1.id, AUTOSAVE_1);
  await playground.page.reload();
  await expect(playground.text).toContainText(/SCALE\s3/);
  await expect(playground.alert("started without these files")).toBeVisible();
  await playground.button("Run").click();
  await expect(playground.results).toContainText("Passed");
  expect(await stored(playground.page, AUTOSAVE_1.id)).toEqual({ ...AUTOSAVE_1, savedAt: expect.any(Number) });
});

for (const [kind, record, message] of [
  ["a newer", { ...AUTOSAVE_1, format: 2 }, "newer clplay"],
  ["a damaged", { ...AUTOSAVE_1, document: { version: 1, files: { "a.cl": "rescue me" } } }, "is not valid"],
]) {
  test(`is told of ${kind} autosave, which is left untouched`, async ({ playground }) => {
    await stored(playground.page, record.id, record);
    await playground.page.reload();
    await expect(playground.alert(message)).toBeVisible();
    await playground.append("// other work");
    await playground.menu("File", "Recent work…");
    const { bytes } = await playground.download(() => playground.button("Download it as it is stored").click());
    expect(JSON.parse(String(bytes))).toEqual(record);
  });
}

test("is told when the browser's storage is full, and is asked before work is left behind", async ({ tab, agent }) => {
  const session = await tab.page.context().newCDPSession(tab.page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: agent.origin, quotaSize: 1 });
  await tab.open(agent.url);
  await tab.append("// precious");
  await expect(tab.alert("cannot store your work")).toBeVisible();
  await tab.menu("File", "New");
  await tab.button("Stay").click();
  expect(String((await tab.download(() => tab.button("Save as document").click())).bytes)).toContain("// precious");
  await session.send("Storage.overrideQuotaForOrigin", { origin: agent.origin });
});
