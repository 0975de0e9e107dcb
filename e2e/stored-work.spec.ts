import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";

const [AUTOSAVE_1, AUTOSAVE_2] = [1, 2].map((format) =>
  JSON.parse(readFileSync(new URL(`fixtures/autosave-${format}.json`, import.meta.url), "utf8")),
);

const rows = (tab, list = "Stored") => tab.dialog.getByRole("list", { name: list }).getByRole("listitem");

/** Reads a record of the autosave or, given one, writes it and makes it this tab's. */
const stored = (page, id, record?) =>
  page.evaluate(
    async ([key, value]) => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const opening = indexedDB.open("clplay", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("work");
      const store = (await done(opening)).transaction("work", "readwrite").objectStore("work");
      if (value) sessionStorage.setItem("clplay.work", JSON.stringify(key));
      if (value) store.put(value, key);
      return done(store.get(key));
    },
    [id, record],
  );

async function openStored(tab, agent, record) {
  await tab.page.goto(`${agent.origin}/icon.svg`);
  await stored(tab.page, record.id, record);
  await tab.open(agent.url);
}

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

for (const [which, change] of [
  [
    "the last one",
    async (first, second) => {
      await first.page.close();
      await second.menu("File", "Recent work…");
      await second.dialog.getByRole("button", { name: "Delete square.cl", disabled: false }).click();
      await second.button("Delete for good").click();
      await expect(second.dialog.getByRole("listitem")).toHaveCount(1);
      await second.button("Close").click();
    },
  ],
  ["the only one of an older text", (first) => first.setSource("// replaced")],
]) {
  test(`keeps a second tab's copy that is ${which}`, async ({ playground, newTab, agent }) => {
    await playground.setSource("kernel void precious(global int *o) {}");
    await expect(playground.status).toContainText("precious");
    const second = await (await newTab(playground.page.context())).open(agent.origin);
    await change(playground, second);
    await second.menu("File", "New");
    await expect(second.tab("kernel.cl")).toBeVisible();
    await second.menu("File", "Recent work…");
    await second.dialog.getByRole("button", { name: /precious/ }).click();
    await expect(second.text).toContainText("precious");
  });
}

test("starts with the edits of a folder, and not with an idle tab's copy", async ({
  tab,
  newTab,
  sandbox,
  diskAgent: agent,
  serve,
}) => {
  sandbox.write({ "k.cl": "// first\n", "a.h": "" });
  const context = tab.page.context();
  await serve(".");
  const idle = await (await newTab(context)).open(agent.origin);
  await tab.append("// mine");
  await tab.options.fill("-DMINE");
  await expect(tab.status).toContainText("SUCCESS");
  await tab.page.close({ runBeforeUnload: true });
  sandbox.write({ "k.cl": "// second\n" });
  await expect(idle.text).toContainText("second");
  await idle.page.close();
  await sandbox.clplay([".", "--port", String(agent.port), "--no-open"], { env: { CLPLAY_TOKEN: agent.token } });
  const next = await (await newTab(context)).open(agent.url);
  await expect(next.options).toHaveValue("-DMINE");
  await expect(next.text).toContainText("mine");
});

test("tells rows apart by folder and last edit, and undoes a deletion", async ({ tab, sandbox, serve }) => {
  sandbox.write({ "one/k.cl": "// 1\n", "two/k.cl": "// 2\n" });
  // Playwright's own clock also replaces the performance marks, which the editor needs.
  const setDay = (day) =>
    tab.page.evaluate((of) => {
      Date.now = () => new Date(2030, 4, of, 10).getTime();
    }, day);
  await serve("one");
  await setDay(6);
  await tab.append("// mine");
  await setDay(7);
  await tab.drop(sandbox.path("two"));
  await expect(tab.text).toContainText("2");
  await setDay(8);
  await tab.menu("File", "Recent work…");
  const expected = [/two.*Not edited since May 7/, /work\/one.*Edited May 6/];
  await expect(rows(tab)).toHaveText(expected);
  await rows(tab)
    .last()
    .getByRole("button", { name: /^k\.cl/ })
    .click();
  await expect(tab.text).toContainText("mine");
  await tab.menu("File", "Recent work…");
  await expect(rows(tab)).toHaveText(expected);
  await rows(tab).first().getByRole("button", { name: "Delete k.cl" }).click();
  await expect(rows(tab)).toHaveCount(1);
  await tab.page.reload();
  await tab.menu("File", "Recent work…");
  await rows(tab, "Deleted").getByRole("button", { name: "Restore" }).click();
  await expect(rows(tab)).toHaveText(expected);
});

test("opens an autosave of format 1 whole", async ({ tab, agent }) => {
  await openStored(tab, agent, AUTOSAVE_1);
  await expect(tab.text).toContainText(/SCALE\s3/);
  await expect(tab.alert("started without these files")).toBeVisible();
  await tab.button("Run").click();
  await expect(tab.results).toContainText("Passed");
  const { savedAt, ...rest } = AUTOSAVE_1;
  expect(await stored(tab.page, AUTOSAVE_1.id)).toEqual({
    ...rest,
    format: 2,
    createdAt: savedAt,
    editedAt: savedAt,
  });
});

test("opens an autosave of format 2 whole", async ({ tab, agent }) => {
  await openStored(tab, agent, AUTOSAVE_2);
  await tab.button("Run").click();
  await expect(tab.results).toContainText("Passed");
  await tab.menu("File", "Earlier versions…");
  await expect(tab.sides).toContainText([/SCALE\s5/, /SCALE\s3/]);
  expect(await stored(tab.page, AUTOSAVE_2.id)).toEqual(AUTOSAVE_2);
});

for (const [kind, record, message] of [
  ["a newer", { ...AUTOSAVE_1, format: 3 }, "newer clplay"],
  ["a damaged", { ...AUTOSAVE_1, document: { version: 1, files: { "a.cl": "rescue me" } } }, "is not valid"],
]) {
  test(`is told of ${kind} autosave, which is left untouched`, async ({ tab, agent }) => {
    await openStored(tab, agent, record);
    await expect(tab.alert(message)).toBeVisible();
    await tab.append("// other work");
    await tab.menu("File", "Recent work…");
    const { bytes } = await tab.download(() => tab.button("Download it as it is stored").click());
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
