import { mkdirSync } from "node:fs";
import { documentOf } from "@clplay/protocol";
import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

const including = (name) => `#include "${name}"\nkernel void NAME(global int *o) { o[0] = 1; }\n`;

test("drops headers, folders, a document and a file in another encoding", async ({ playground, sandbox }) => {
  await test.step("drops a folder of headers, which keeps its name, and then a newer copy of one", async () => {
    sandbox.write({ "lib/name.h": "#define NAME older\n", "new/name.h": "#define NAME newer\n" });
    await playground.setSource(including("lib/name.h"));
    await playground.drop(sandbox.path("lib"));
    await expect(playground.status).toContainText(/SUCCESS.*older/);
    await playground.drop(sandbox.path("new/name.h"));
    await expect(playground.status).toContainText(/SUCCESS.*newer/);
    await expect(playground.files).toHaveText([/^square\.cl/, "lib/name.h"]);
    await playground.menu("File", "Earlier versions…");
    await playground.button("Restore").click();
    await expect(playground.status).toContainText(/SUCCESS.*older/);
  });

  await test.step("drops a folder with what it includes, past an old document, and is told what was left", async () => {
    sandbox.write({
      "p/main.cl": including("table.def"),
      "p/table.def": '#include "lib/name.c"\n',
      "p/lib/name.c": "#define NAME present\n",
      "p/old.clplay.json": documentOf("main.cl", GOOD),
      "p/notes.txt": "",
      "p/.git/x.h": "",
    });
    await playground.drop(sandbox.path("p"));
    await expect(playground.status).toContainText(/SUCCESS.*present/);
    await expect(playground.files).toHaveText([/^main\.cl/, "table.def", "lib/name.c"]);
    await expect(playground.noticeItems("Not opened")).toHaveText(["notes.txt", ".git"]);
    await playground.button("Open the document").click();
    await expect(playground.text).toContainText("good");
    mkdirSync(sandbox.path("empty"));
    await playground.drop(sandbox.path("empty"));
    await expect(playground.alert("There is no OpenCL source")).toBeVisible();
  });

  await test.step("drops a document with the files that it names and includes", async () => {
    sandbox.write({
      "whole/d.clplay.json": {
        version: 1,
        main: "k.cl",
        files: { "k.cl": { path: "k.cl" }, "t.def": { path: "t.def" } },
        options: "-w",
      },
      "whole/k.cl": including("t.def"),
      "whole/t.def": '#include "name.h"\n',
      "whole/name.h": "#define NAME whole\n",
    });
    await playground.drop(sandbox.path("whole"));
    await expect(playground.options).toHaveValue("-w");
    await playground.button("Build").click();
    await expect(playground.status).toContainText(/SUCCESS.*whole/);
  });

  await test.step("is asked before a dropped file is downloaded in another encoding", async () => {
    sandbox.write({ "old.cl": Buffer.from(`// é\r\n// 2\r\n${GOOD}`, "latin1") });
    await playground.drop(sandbox.path("old.cl"));
    await expect(playground.text).toContainText("good");
    await playground.append("// π");
    await playground.page.keyboard.press("ControlOrMeta+S");
    const { bytes } = await playground.download(() => playground.button("Save as UTF-8").click());
    expect(String(bytes)).toBe(`// é\r\n// 2\r\n${GOOD}// π`);
  });
});
