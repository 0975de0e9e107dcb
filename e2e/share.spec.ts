import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { decodeLink, documentOf, encodeLink } from "@clplay/protocol";
import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

const COMPILING = [
  "asm",
  "build",
  "analyze",
  "complete",
  "hover",
  "outline",
  "signature",
  "preprocess",
  "plan",
  "run",
  "tune",
  "export",
];
const compiled = (tab) => tab.methods().filter((method) => COMPILING.includes(method));

test("shares a link that opens in a second browser, and waits there for Build", async ({
  playground,
  newTab,
  agent,
}) => {
  await playground.pick("oclg");
  await playground.setSource(GOOD);
  await playground.options.fill("-cl-fast-relaxed-math");
  const link = await playground.share();
  expect(link).not.toContain(agent.token);
  await expect.poll(() => playground.page.evaluate(() => navigator.clipboard.readText())).toBe(link);

  const other = await newTab();
  await other.open(link);
  await expect(other.alert("does not have your token")).toBeVisible();
  await expect(other.text).toContainText("good");
  await other.page.goto(agent.url);
  await expect(other.device).toHaveValue(/^oclg/);
  await expect(other.options).toHaveValue("-cl-fast-relaxed-math");
  await other.append("// typing is not consent");
  await other.page.reload();
  await expect(other.text).toContainText("consent");
  await expect(other.device).toHaveValue(/^oclg/);
  for (const view of ["Preprocessed", "Binary", "Arguments", "Build"]) await other.tab(view).click();
  await expect(other.status).toContainText("press Build");
  expect(compiled(other)).toEqual([]);
  await other.button("Build").click();
  await expect(other.status).toContainText(/SUCCESS.*good/);
  expect(compiled(other).filter((method) => ["run", "tune"].includes(method))).toEqual([]);
});

test("keeps the link in the address only while it is true", async ({ playground }) => {
  await test.step("is no longer told that the link is in the address, once an edit has cleared it", async () => {
    const notice = playground.page.getByText("in the address bar");
    await playground.share();
    await expect(notice).toBeVisible();
    await playground.append("// an edit");
    await expect(notice).toBeHidden();
  });

  await test.step("clears the link from the address at the first edit, so a reload shows the newer work", async () => {
    await playground.share();
    await playground.page.reload();
    await expect(playground.status).toContainText("SUCCESS");
    await playground.append("// newer");
    await expect(playground.page).not.toHaveURL(/#s=/);
    await playground.page.reload();
    await expect(playground.text).toContainText("newer");
  });

  await test.step("opens a damaged link, and loses nothing", async () => {
    await playground.append("// mine");
    const link = await playground.share();
    await playground.page.goto(link.slice(0, -20));
    await expect(playground.alert("damaged or cut short")).toBeVisible();
    await expect(playground.text).toContainText("mine");
  });
});

test("exports the work, and keeps it past a pasted link", async ({ playground }) => {
  await test.step("exports a C program and a Python script, and copies the command", async () => {
    const { name, bytes } = await playground.download(() => playground.menu("Export", "C host program"));
    expect(name).toBe("square.c");
    expect(String(bytes)).toContain("clEnqueueNDRangeKernel");
    const script = await playground.download(() => playground.menu("Export", "Python script"));
    expect([script.name, String(script.bytes)]).toEqual(["square.py", expect.stringContaining("import pyopencl")]);
    await playground.menu("Export", "Copy as command: clplay run");
    await expect
      .poll(() => playground.page.evaluate(() => navigator.clipboard.readText()))
      .toMatch(/^clplay run 'http:.*#s=1\.[\w-]+'$/);
  });

  await test.step("pastes a link of another port, is told of its missing device, and gets the own work back", async () => {
    await playground.append("// mine");
    await playground.paste(
      await encodeLink(
        { ...documentOf("theirs.cl", GOOD), device: { platform: "Elsewhere", name: "Rare GPU" } },
        "http://localhost:1",
      ),
    );
    await expect(playground.alert("Rare GPU (Elsewhere), is not on this machine")).toBeVisible();
    await expect(playground.device).toHaveValue(/^pocl/);
    await playground.button("Back to my work").click();
    await expect(playground.text).toContainText("mine");
    await expect(playground.text).not.toContainText("http");
  });
});

test("takes a link or a document with care, and whole", async ({ playground, agent, sandbox }) => {
  await test.step("is asked about a link's unknown options and its includes from outside", async () => {
    const document = {
      ...documentOf("risky.cl", `#include "/no/such/file.h"\n${GOOD}`),
      platformOptions: { pocl: "-Xclang -load" },
    };
    await playground.page.goto(await encodeLink(document, agent.origin));
    await expect(playground.alert("-Xclang -load (on pocl)")).toBeVisible();
    playground.sent.length = 0;
    await playground.button("Run").click();
    await expect(playground.dialog).toContainText(/-Xclang[\s\S]*\/no\/such\/file\.h/);
    await playground.button("No").click();
    await expect(playground.status).toContainText("press Build");
    expect(compiled(playground)).toEqual([]);
    await playground.button("Build").click();
    await playground.button("Trust it").click();
    await expect(playground.status).toContainText("FAILED");
  });

  await test.step("keeps a link's compilers from the disk until it is trusted", async () => {
    sandbox.write({ "secret.h": "#error swordfish\n" });
    await playground.page.goto(await encodeLink(documentOf("plain.cl", GOOD), agent.origin));
    await expect(playground.tab("plain.cl")).toBeVisible();
    await playground.button("Build").click();
    await expect(playground.status).toContainText("SUCCESS");
    await playground.setSource(`#include "${sandbox.path("secret.h")}"\n${GOOD}`);
    await expect(playground.status).toContainText("FAILED");
    await expect(playground.page.locator("body")).toContainText("is not trusted");
    await expect(playground.page.locator("body")).not.toContainText("swordfish");
    await playground.button("Build").click();
    await playground.button("Trust it").click();
    await expect(playground.page.locator("body")).toContainText("swordfish");
  });

  await test.step("opens a link and a document of format 1 whole", async () => {
    const fixture = (name) => fileURLToPath(new URL(`../packages/protocol/src/fixtures/${name}`, import.meta.url));
    const link = readFileSync(fixture("format-1.link.txt"), "utf8");
    const path = fixture("format-1.clplay.json");
    for (const [open, document] of [
      [() => playground.paste(link), await decodeLink(link)],
      [() => playground.drop(path), JSON.parse(readFileSync(path, "utf8"))],
    ]) {
      await playground.menu("File", "New");
      await expect(playground.status).toContainText("SUCCESS");
      await open();
      await expect(playground.status).toContainText("press Build");
      const { bytes } = await playground.download(() => playground.menu("File", "Save as document"));
      expect(JSON.parse(String(bytes))).toEqual({ ...document, device: expect.anything() });
    }
  });
});

test("replays a whole run from a link", async ({ playground, newTab, agent, sandbox }) => {
  await playground.setSource(
    "kernel void scaled(global const int *in, global int *out, int by) { out[get_global_id(0)] = by * in[get_global_id(0)]; }",
  );
  await playground.tab("Arguments").click();
  await playground.enter("Value of by", "5");
  await playground.button("Run").click();
  await playground.expectValues("out", [0, 5, 10, 15]);
  const link = await playground.share();
  expect((await decodeLink(link)).launches).toMatchObject([{ kernel: "scaled", global: [1024] }]);

  const other = await newTab();
  await other.open(agent.url);
  await other.page.goto(link);
  await expect(other.status).toContainText("press Build");
  await other.button("Run").click();
  await other.expectValues("out", [0, 5, 10, 15]);
  expect((await sandbox.clplay(["run", link, "--json"])).json.results[0].buffers.out.values[3]).toBe(15);
});

test("shares no data that the page does not show, and lists what the link holds", async ({ playground, sandbox }) => {
  const { page } = playground;
  const spare = { base64: btoa("left by an earlier input") };
  sandbox.write({
    "d.clplay.json": {
      ...documentOf("k.cl", ""),
      files: { "k.cl": "kernel void k(global const int *in, global int *out) {}", "spare.raw": spare },
    },
    "private.csv": "1\n2\n",
  });
  await playground.drop(sandbox.path("d.clplay.json"));
  await expect(playground.tab("k.cl")).toBeVisible();
  await playground.button("Build").click();
  await playground.tab("Arguments").click();
  await playground.upload(() => playground.select("Input of in").selectOption("file"), sandbox.path("private.csv"));
  await expect(playground.button("private.csv")).toBeVisible();
  expect(Object.keys((await decodeLink(await playground.share())).files)).toEqual(["k.cl", "private.csv"]);
  await expect(playground.noticeItems("It holds")).toHaveText(["k.cl", "private.csv (data, 4 bytes)", /launches/]);

  await playground.select("Input of in").selectOption("ramp");
  await expect(page).not.toHaveURL(/#s=/);
  expect(Object.keys((await decodeLink(await playground.share())).files)).toEqual(["k.cl"]);
  await playground.menu("Export", "Copy as command: clplay run");
  await expect(playground.noticeItems("Its link holds")).toHaveText(["k.cl", /launches/]);
  const command = await page.evaluate(() => navigator.clipboard.readText());
  expect(Object.keys((await decodeLink(command.split("'")[1])).files)).toEqual(["k.cl"]);
  const { bytes } = await playground.download(() => playground.menu("File", "Save as document"));
  expect(Object.keys(JSON.parse(String(bytes)).files)).toEqual(["k.cl", "spare.raw"]);
});

test("is told which headers a link lacks while the agent is down", async ({ tab, sandbox }) => {
  sandbox.write({ "src/k.cl": `#include "near.h"\n#include <far.h>\n${GOOD}`, "src/near.h": "", "lib/far.h": "" });
  const agent = await sandbox.serve(["src/k.cl", "-I", "lib"]);
  await tab.open(agent.url);
  await expect(tab.status).toContainText("SUCCESS");
  agent.child.kill();
  await expect(tab.alert("The agent is gone")).toBeVisible();
  expect(Object.keys((await decodeLink(await tab.share())).files)).toEqual(["k.cl", "near.h"]);
  await expect(tab.noticeItems("lacks these headers")).toHaveText(["far.h"]);
});

test("sees a hostile document's names, log and output as text", async ({ playground, agent }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const source = `#warning ${markup}\nkernel void k(global int *o) { printf("${markup}\\n"); }`;
  const document = {
    ...documentOf("a&amp;'b.cl", source),
    device: { name: markup },
    buffers: { [markup]: { type: "int", count: 1 } },
    launches: [{ kernel: "k", global: [1], args: [{ buffer: markup }] }],
  };
  await playground.page.goto(await encodeLink(document, agent.origin));
  await expect(playground.tab("a&amp;'b.cl")).toBeVisible();
  await playground.button("Run").click();
  await expect(playground.results.getByRole("log")).toHaveText(markup);
  await expect(playground.problems).toContainText(markup);
  const { name } = await playground.download(() => playground.menu("Save this buffer", "CSV"));
  expect(name).not.toMatch(/[<>]/);
  await expect(playground.page.locator("img")).toHaveCount(0);
});
