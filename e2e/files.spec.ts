import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeLink, documentOf } from "@clplay/protocol";
import { repository } from "../apps/agent/src/testing/harness.ts";
import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

const USES_HEADER = '#include "lib/name.h"\nkernel void NAME(global int *o) { o[0] = 1; }\n';

test("adds, renames and deletes files, and chooses the main one", async ({ playground }) => {
  const { status, problems } = playground;
  await playground.setSource(USES_HEADER);
  await expect(problems).toContainText("lib/name.h");
  await playground.button("Add a file").click();
  await playground.enter("File name", "../escape.h");
  await expect(playground.dialog).toContainText("relative path");
  await playground.enter("File name", "name.h");
  await playground.setSource("#define NAME named\nconstant int bad = zz;");
  await playground.menu("More for this file", "Rename…");
  await playground.enter("File name", "lib/name.h");
  await playground.tab(/square\.cl/).click();
  await problems.getByRole("button", { name: /lib\/name\.h:2:20/ }).click();
  await expect(playground.errorMarkers).toHaveCount(1);
  await playground.setSource(`#define NAME named\n${GOOD}`);
  await expect(status).toContainText(/SUCCESS.*named/);
  await playground.menu("More for this file", "Make it the main file");
  await expect(status).toContainText(/SUCCESS.*1 kernel: good/);
  await playground.menu("More for this file", "Delete…");
  await playground.button("Delete").click();
  await expect(status).toContainText("FAILED");
  await playground.menu("File", "Earlier versions…");
  await playground.button("Restore").click();
  await expect(status).toContainText(/SUCCESS.*named/);
});

test("opens files and folders as they were saved", async ({ playground, sandbox }) => {
  await test.step("opens a file as Windows saved it, and saves it undamaged", async () => {
    const bytes = Buffer.from(`// caf\xe9\r\n${GOOD.trim()}`, "latin1");
    sandbox.write({ "OLD.CL": bytes, "wide.cl": Buffer.from(`\uFEFF${GOOD}`, "utf16le") });
    await playground.upload(() => playground.menu("File", "Open files…"), sandbox.path("OLD.CL"));
    await expect(playground.status).toContainText(/SUCCESS.*good/);
    await expect(playground.text).toContainText("café");
    expect(await playground.download(() => playground.page.keyboard.press("ControlOrMeta+S"))).toEqual({
      name: "OLD.CL",
      bytes,
    });
    await playground.drop(sandbox.path("wide.cl"));
    await expect(playground.alert("UTF-16")).toBeVisible();
    await expect(playground.tab("OLD.CL")).toBeVisible();
  });

  await test.step("drops a folder, and then a document, which counts as a link", async () => {
    sandbox.write({
      "my é/main.cl": USES_HEADER,
      "my é/lib/name.h": "#define NAME dropped\n",
      "my é/.git/x.h": "",
      "sent.clplay.json": { ...documentOf("sent.cl", GOOD), future: 1 },
    });
    await playground.drop(sandbox.path("my é"));
    await expect(playground.status).toContainText(/SUCCESS.*dropped/);
    await expect(playground.files).toHaveCount(2);
    await playground.drop(sandbox.path("sent.clplay.json"));
    await expect(playground.status).toContainText("press Build");
    const saved = await playground.download(() => playground.menu("File", "Save as document"));
    expect(JSON.parse(String(saved.bytes))).toMatchObject({ main: "sent.cl", future: 1 });
  });

  await test.step("drops a folder of C#, chooses a kernel, edits it and runs it", async () => {
    const generated = playground.page.getByRole("region", { name: "Editor" }).locator(".view-lines").nth(1);
    await playground.drop(join(repository, "examples/csharp"));
    await playground.select("Kernel").selectOption({ label: "Mandelbrot" });
    await expect(playground.tab(/Mandelbrot\.cs/)).toHaveAttribute("aria-selected", "true");
    await playground.setSource(
      "class Mandelbrot : Kernel {\n  public void Run(byte[] result) {\n    var i = get_global_id(0);\n    result[i] = new object();\n  }\n}",
    );
    await expect(playground.problems).toContainText(/new.*Mandelbrot\.cs:4/);
    await playground.setSource(
      "class Mandelbrot : Kernel {\n  public void Run(byte[] result) {\n    var i = get_global_id(0);\n    result[i] = (byte)(i * 100);\n  }\n}",
    );
    await expect(generated).toContainText(/kernel\svoid\sRun\(global\suchar/);
    await playground.button("Run").click();
    await playground.expectValues("result", [0, 100, 200, 44]);
  });
});

test("keeps the page and the disk in step", async ({ tab, sandbox }) => {
  const onDisk = () => readFileSync(sandbox.path("k.cl"), "utf8");
  sandbox.write({ "k.cl": USES_HEADER.replaceAll("\n", "\r\n"), "lib/name.h": "#define NAME first\n", "secret.h": "" });
  await tab.open((await sandbox.serve(["k.cl"])).url);
  await expect(tab.status).toContainText(/SUCCESS.*first/);
  await expect(tab.options).toHaveValue("");
  sandbox.write({ "lib/name.h": "#define NAME second\n" });
  await expect(tab.status).toContainText(/SUCCESS.*second/);

  await tab.append("// from the page");
  await tab.page.keyboard.press("ControlOrMeta+S");
  await expect.poll(onDisk).toBe(`${USES_HEADER.replaceAll("\n", "\r\n")}// from the page`);
  await expect(tab.page.getByText("Saved k.cl.")).toBeVisible();
  expect(Object.keys((await decodeLink(await tab.share())).files)).toEqual(["k.cl", "lib/name.h"]);
  await expect(tab.noticeItems("It holds")).toHaveText(["k.cl", "lib/name.h", "the device's name"]);

  await tab.append(", unsaved");
  sandbox.write({ "k.cl": GOOD });
  await expect(tab.alert("has changed on disk")).toBeVisible();
  await tab.page.keyboard.press("ControlOrMeta+S");
  await expect(tab.alert("Not saved")).toBeVisible();
  await tab.page.reload();
  await expect(tab.text).toContainText("unsaved");
  expect(onDisk()).toBe(GOOD);
  await tab.button("Load from disk").click();
  await expect(tab.status).toContainText(/SUCCESS.*good/);
});

test("saves a document back with its paths, and follows its changes on disk", async ({ tab, sandbox, serve }) => {
  const document = { version: 1, main: "k.cl", files: { "k.cl": { path: "src/k.cl" } }, defines: { NAME: "first" } };
  sandbox.write({ "d.clplay.json": document, "src/k.cl": "kernel void NAME(global int *o) { o[0] = 1; }\n" });
  await serve("d.clplay.json");
  await expect(tab.status).toContainText(/SUCCESS.*first/);
  sandbox.write({ "d.clplay.json": { ...document, defines: { NAME: "second" } } });
  await expect(tab.status).toContainText(/SUCCESS.*second/);
  await tab.options.fill("-w");
  await tab.append("// edited");
  await tab.page.keyboard.press("ControlOrMeta+S");
  await expect(tab.page.getByText("Saved k.cl, d.clplay.json.")).toBeVisible();
  expect(JSON.parse(readFileSync(sandbox.path("d.clplay.json"), "utf8"))).toEqual({
    ...document,
    defines: { NAME: "second" },
    options: "-w",
  });
  expect(readFileSync(sandbox.path("src/k.cl"), "utf8")).toContain("// edited");
});

test("opens a second clplay's file in the agent that is running", async ({ tab, sandbox, newTab }) => {
  const agent = await sandbox.serve();
  await tab.open(agent.url);
  await tab.append("// mine");
  sandbox.write({ "second.cl": GOOD });
  const { status, stdout } = await sandbox.clplay(["second.cl", "--port", String(agent.port), "--no-open"]);
  expect(status).toBe(0);
  await expect(tab.page.getByText("second.cl was opened from the command line")).toBeVisible();
  const other = await (await newTab(tab.page.context())).open(/http\S+/.exec(stdout)[0]);
  await expect(other.status).toContainText(/SUCCESS.*good/);
  await tab.page.reload();
  await expect(tab.text).toContainText("mine");
});
