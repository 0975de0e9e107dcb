import { readFileSync, renameSync, rmSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

const MAIN = '#include "util.h"\nkernel void NAME(global int *o) { o[0] = 1; }\n';
const UTIL = "#define NAME first\n";

async function openFolder({ tab, sandbox, serve }, files = {}) {
  sandbox.write({ "main.cl": MAIN, "util.h": UTIL, ...files });
  await serve(".");
  await expect(tab.status).toContainText(/SUCCESS.*first/);
}

async function edit(tab, name, text) {
  await tab.tab(new RegExp(`^${name}`)).click();
  await expect(tab.tab(new RegExp(`^${name}`))).toHaveAttribute("aria-selected", "true");
  await tab.append(text);
}

const save = (tab) => tab.page.keyboard.press("ControlOrMeta+S");

test("sees files that are created, renamed and deleted on disk", async ({ tab, sandbox, serve }) => {
  await openFolder({ tab, sandbox, serve });
  renameSync(sandbox.path("util.h"), sandbox.path("consts.h"));
  await expect(tab.status).toContainText("FAILED");
  await expect(tab.files).toHaveText([/^main\.cl/, "consts.h"]);
  sandbox.write({ "lib/new.h": "", "t.def": "#define NAME second\n", "main.cl": MAIN.replace("util.h", "t.def") });
  await expect(tab.status).toContainText(/SUCCESS.*second/);
  await expect(tab.files).toHaveText([/^main\.cl/, "consts.h", "lib/new.h", "t.def"]);
  rmSync(sandbox.path("consts.h"));
  await expect(tab.tab("consts.h")).toBeHidden();
  await tab.menu("File", "Earlier versions…");
  await expect(tab.sides.first()).toContainText(/NAME\sfirst/);
});

test("keeps the edits of a file that is deleted on disk, and says so", async ({ tab, sandbox, serve }) => {
  await openFolder({ tab, sandbox, serve });
  await edit(tab, "util.h", "// mine");
  rmSync(sandbox.path("util.h"));
  await expect(tab.alert("No longer on disk: util.h")).toBeVisible();
  await save(tab);
  await expect(tab.alert("No longer on disk")).toBeHidden();
  expect(readFileSync(sandbox.path("util.h"), "utf8")).toBe(`${UTIL}// mine`);
});

test("gets an edit back after loading from disk, also past a reload", async ({ tab, sandbox, serve }) => {
  await openFolder({ tab, sandbox, serve });
  await edit(tab, "util.h", "// mine");
  await tab.tab(/^main\.cl/).click();
  await tab.page.reload();
  sandbox.write({ "util.h": "#define NAME theirs\n" });
  await tab.button("Load from disk").click();
  await expect(tab.status).toContainText(/SUCCESS.*theirs/);
  await tab.page.reload();
  await tab.menu("File", "Earlier versions…");
  await expect(tab.sides).toContainText([/mine/, /theirs/]);
  await tab.button("Restore").click();
  await expect(tab.text).toContainText("mine");
  await expect(tab.status).toContainText(/SUCCESS.*first/);
});

test("sees both sides of a conflict, and gets the disk's back after saving over it", async ({
  tab,
  sandbox,
  serve,
}) => {
  await openFolder({ tab, sandbox, serve });
  await edit(tab, "util.h", "// mine");
  sandbox.write({ "util.h": "#define NAME theirs\n" });
  await tab.button("Compare…").click();
  await expect(tab.sides).toContainText([/mine/, /theirs/]);
  await tab.dialog.getByRole("button", { name: "Keep my version" }).click();
  await expect(tab.dialog).toBeHidden();
  await save(tab);
  await expect.poll(() => readFileSync(sandbox.path("util.h"), "utf8")).toContain("mine");
  await tab.menu("File", "Earlier versions…");
  await tab.button("Restore").click();
  await expect(tab.status).toContainText(/SUCCESS.*theirs/);
});

test("gets a document's options back after loading it from disk", async ({ tab, sandbox, serve }) => {
  const document = { version: 1, main: "k.cl", files: { "k.cl": { path: "k.cl" } } };
  sandbox.write({ "d.clplay.json": document, "k.cl": GOOD });
  await serve("d.clplay.json");
  await tab.options.fill("-DMINE");
  sandbox.write({ "d.clplay.json": { ...document, options: "-DTHEIRS" } });
  await tab.button("Load from disk").click();
  await expect(tab.options).toHaveValue("-DTHEIRS");
  await tab.menu("File", "Earlier versions…");
  await tab.button("Restore").click();
  await expect(tab.options).toHaveValue("-DMINE");
  await expect(tab.text).toContainText("good");
});

test("saves every file that it can, in its own line ends, and lists the rest", async ({ tab, sandbox, serve }) => {
  await openFolder({ tab, sandbox, serve }, { "a.h": "// a\n", "b.h": "// b\n", "mixed.h": "// 1\r\n// 2\n// 3\r\n" });
  for (const name of ["a.h", "b.h", "mixed.h", "util.h"]) await edit(tab, name, "// mine");
  sandbox.write({ "a.h": Buffer.from("wide", "utf16le"), "b.h": "// theirs\n" });
  await save(tab);
  const notice = tab.alert("Saved mixed.h, util.h. Not saved:");
  await expect(notice.getByRole("listitem")).toHaveText([/a\.h.*UTF-16/, "b.h has changed on disk."]);
  const onDisk = ["b.h", "mixed.h", "util.h"].map((name) => readFileSync(sandbox.path(name), "utf8"));
  expect(onDisk).toEqual(["// theirs\n", "// 1\r\n// 2\n// 3\r\n// mine", `${UTIL}// mine`]);
});

test("is asked before a file's encoding changes", async ({ tab, sandbox, serve }) => {
  const bytes = Buffer.from("// café\n", "latin1");
  await openFolder({ tab, sandbox, serve }, { "old.h": bytes });
  await edit(tab, "old.h", "// π");
  await save(tab);
  await expect(tab.dialog).toContainText("old.h is not UTF-8, and cannot hold π");
  await tab.button("Do not save").click();
  await expect(tab.alert("Not saved")).toBeVisible();
  expect(readFileSync(sandbox.path("old.h"))).toEqual(bytes);
  await save(tab);
  await tab.button("Save as UTF-8").click();
  await expect.poll(() => readFileSync(sandbox.path("old.h"), "utf8")).toBe("// café\n// π");
});

test("is told of a file that is not part of the build", async ({ tab, sandbox, serve }) => {
  await openFolder({ tab, sandbox, serve }, { "other.cl": '#include "part.c"\n', "part.c": "garbage", "host.c": "" });
  await expect(tab.files).toHaveText([/^main\.cl/, "other.cl", "util.h", "part.c"]);
  const note = tab.page.getByRole("note");
  await tab.tab("util.h").click();
  await expect(note).toBeHidden();
  await tab.tab("other.cl").click();
  await expect(note).toContainText("other.cl is not part of the build");
  await expect(tab.status).toContainText("SUCCESS for main.cl");
  await tab.button("Make it the main file").click();
  await expect(tab.status).toContainText("FAILED");
  await expect(note).toBeHidden();
});

test("runs on the data that the disk has now, and not at all while that is gone", async ({ tab, sandbox, serve }) => {
  sandbox.write({
    "in.csv": "1\n2\n",
    "want.csv": "2\n4\n",
    "d.clplay.json": JSON.stringify({
      version: 1,
      main: "k.cl",
      files: {
        "k.cl": "kernel void k(global float *y) { y[get_global_id(0)] *= 2; }",
        "in.csv": { path: "in.csv" },
        "want.csv": { path: "want.csv" },
      },
      buffers: { y: { init: { kind: "file", file: "in.csv" }, expect: { file: "want.csv" } } },
      launches: [{ kernel: "k", global: [2] }],
    }),
  });
  const run = () => tab.page.keyboard.press("ControlOrMeta+Shift+Enter");
  await serve("d.clplay.json");
  await expect(tab.status).toContainText("SUCCESS");
  await run();
  await expect(tab.results).toContainText("Passed");
  rmSync(sandbox.path("in.csv"));
  await expect(tab.alert("Nothing runs until")).toContainText("in.csv");
  await run();
  await expect(tab.noticeItems("Nothing was run")).toHaveText([/in\.csv/]);
  sandbox.write({ "in.csv": "5\n6\n" });
  await expect(tab.alert("Nothing runs until")).toBeHidden();
  await run();
  await expect(tab.results).toContainText("Failed");
});
