import {
  chmodSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, kernel, kernelNames, sandboxForFile, startAgent } from "../testing/builds.ts";

const sandbox = sandboxForFile();
const agent = await startAgent(sandbox);
const page = await agent.connect({ origin: agent.origin });
const onDisk = (name) => readFileSync(sandbox.path(name));

async function open(name, includeFolders = []) {
  const { id } = await agent.client.call("open", {
    path: sandbox.path(name),
    includeFolders: includeFolders.map((folder) => sandbox.path(folder)),
  });
  const { opening } = await page.call("opening", { id });
  const workspace = opening.workspace.id;
  return {
    ...opening,
    save: (file, text, expected, more = {}) => page.call("save", { workspace, name: file, text, expected, ...more }),
    pack: (document = opening.document) => page.call("pack", { workspace, document }),
    build: () => agent.build(agent.oclgrind, opening.document, { workspace }),
    watch(files, others?) {
      const [events, stop] = [[], new AbortController()];
      const on = {
        file: ({ name, text }) => events.push([name, text]),
        header: () => events.push("header"),
        data: (data) => events.push(data),
      };
      page.call("watch", { workspace, files, others, data: true }, { on, signal: stop.signal }).catch(() => {});
      onTestFinished(() => stop.abort());
      return events;
    },
  };
}

describe("opening", () => {
  test("a file brings the headers of its folder, and no other file", async () => {
    sandbox.write({ "one/k.cl": '#include "a.h"\n#include "../up.h"', "one/a.h": "", "one/other.cl": "", "up.h": "" });
    expect((await open("one/k.cl")).workspace.files).toEqual(["k.cl", "a.h"]);
  });

  test("a folder leaves out hidden files, links to elsewhere and what cannot be in a document", async () => {
    sandbox.write({
      "dir/a.cl": kernel(),
      "dir/sub/b.h": "",
      "dir/.git/c.h": "",
      "dir/notes.txt": "",
      "dir/a:b.cl": "",
      "far.h": "",
    });
    symlinkSync("../far.h", sandbox.path("dir/link.h"));
    expect(Object.keys((await open("dir")).document.files)).toEqual(["a.cl", "sub/b.h"]);
  });

  test("a folder and a document bring what their sources include, whatever its ending", async () => {
    const files = { "main.cl": "", "b.cl": '#include "t.def"', "t.def": '#include "sub/x.c"', "sub/x.c": "// x" };
    const byPath = Object.fromEntries(Object.keys(files).map((name) => [name, { path: name }]));
    for (const [name, text] of Object.entries({ ...files, "host.c": "" })) sandbox.write({ [`ends/${name}`]: text });
    sandbox.write({ "ends/d.clplay.json": { version: 1, main: "b.cl", files: byPath } });
    for (const path of ["ends", "ends/d.clplay.json"]) expect((await open(path)).document.files).toEqual(files);
    expect((await (await open("ends")).build()).unused.sort()).toEqual(["b.cl", "sub/x.c", "t.def"]);
    expect((await (await open("ends/d.clplay.json")).build()).unused).toEqual(["main.cl"]);
  });

  test("a document can name files in its own folder, and elsewhere only with -I", async () => {
    const document = (path) => ({ version: 1, main: "k.cl", files: { "k.cl": "", data: { path } } });
    sandbox.write({
      "doc/in.json": document("x.dat"),
      "doc/out.json": document("../far/x.dat"),
      "doc/x.dat": "in",
      "far/x.dat": "out",
    });
    expect((await open("doc/in.json")).document.files.data).toEqual({ base64: btoa("in") });
    await expect(open("doc/out.json")).rejects.toThrow("outside its folder");
    expect((await open("doc/out.json", ["far"])).document.files.data).toEqual({ base64: btoa("out") });
  });

  test("the page cannot open a path, or make up a workspace", async () => {
    await expect(page.call("open", { path: sandbox.cwd })).rejects.toThrow("Only the command line");
    const save = page.call("save", { workspace: "made-up", name: "k.cl", text: "", expected: null });
    await expect(save).rejects.toMatchObject({ kind: "notFound" });
  });
});

describe("saving", () => {
  test.each([
    ["bom.cl", (text) => Buffer.from(`\uFEFF${text}`)],
    ["crlf.CL", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
    ["latin1.cl", (text) => Buffer.from(text, "latin1")],
  ])("%s keeps its form and its mode, and is replaced whole", async (name, encode) => {
    sandbox.write({ [name]: encode("// café\nold") });
    chmodSync(sandbox.path(name), 0o640);
    const { ino } = statSync(sandbox.path(name));
    const { document, save } = await open(name);
    expect(document.files[name]).toBe("// café\nold");
    await save(name, "// café\nnew", document.files[name]);
    expect(onDisk(name)).toEqual(encode("// café\nnew"));
    expect(statSync(sandbox.path(name)).mode & 0o777).toBe(0o640);
    expect(statSync(sandbox.path(name)).ino).not.toBe(ino);
  });

  test("a file keeps its hard links", async () => {
    sandbox.write({ "hard.cl": "a long text" });
    linkSync(sandbox.path("hard.cl"), sandbox.path("twin.cl"));
    await (await open("hard.cl")).save("hard.cl", "short", "a long text");
    expect(["hard.cl", "twin.cl"].map((name) => String(onDisk(name)))).toEqual(["short", "short"]);
  });

  test("a document file saves in its own form too", async () => {
    const text = '{"version":1,\r\n"main":"k.cl","files":{"k.cl":"// café"}}';
    sandbox.write({ "old.clplay.json": Buffer.from(text, "latin1") });
    const { document, workspace, save } = await open("old.clplay.json");
    expect(document.files["k.cl"]).toBe("// café");
    await save("old.clplay.json", `${workspace.documentFile.text}\n`, workspace.documentFile.text);
    expect(onDisk("old.clplay.json").toString("latin1")).toBe(`${text}\r\n`);
  });

  test("another editor's save is a conflict, and UTF-16 is named and left alone", async () => {
    sandbox.write({ "both.cl": "first" });
    const { save } = await open("both.cl");
    sandbox.write({ "both.cl": "theirs" });
    await expect(save("both.cl", "mine", "first")).rejects.toMatchObject({ kind: "conflict" });
    expect(String(onDisk("both.cl"))).toBe("theirs");
    await save("both.cl", "mine", "theirs");
    expect(String(onDisk("both.cl"))).toBe("mine");
    sandbox.write({ "both.cl": Buffer.from("wide", "utf16le") });
    await expect(save("both.cl", "again", "mine")).rejects.toThrow("UTF-16");
    expect(onDisk("both.cl").toString("utf16le")).toBe("wide");
  });

  test("a file becomes UTF-8 only for a client that lets it", async () => {
    sandbox.write({ "latin.cl": Buffer.from("é", "latin1") });
    const { save } = await open("latin.cl");
    await expect(save("latin.cl", "é π", "é", { keepEncoding: true })).rejects.toMatchObject({ reason: "encoding" });
    expect([...onDisk("latin.cl")]).toEqual([0xe9]);
    await save("latin.cl", "é π", "é");
    expect(String(onDisk("latin.cl"))).toBe("é π");
  });

  test("of two agents that save one file at once, exactly one succeeds", async () => {
    sandbox.write({ "race/k.cl": "first" });
    const clients = await Promise.all([1, 2].map(async () => (await sandbox.serve(["race"])).connect()));
    const workspace = (await clients[0].call("opening", {})).opening.workspace.id;
    // A long text keeps each agent between its look at the file and its write for many milliseconds.
    const filler = "// filler\n".repeat(100_000);
    for (let round = 0; round < 12; round++) {
      const expected = String(onDisk("race/k.cl"));
      const texts = clients.map((_, at) => `${round} ${at}\n${filler}`);
      const outcomes = await Promise.allSettled(
        clients.map((client, at) => client.call("save", { workspace, name: "k.cl", text: texts[at], expected })),
      );
      const kinds = outcomes.map(({ reason }) => reason?.kind ?? "saved");
      expect(kinds.toSorted()).toEqual(["conflict", "saved"]);
      expect(String(onDisk("race/k.cl")) === texts[kinds.indexOf("saved")]).toBe(true);
    }
    expect(readdirSync(sandbox.path("race"))).toEqual(["k.cl"]);
  });

  test("an agent that was killed while it saved stops no later one", async () => {
    sandbox.write({ "killed/k.cl": "first", "killed/.clplay-saving-x": "" });
    utimesSync(sandbox.path("killed/.clplay-saving-x"), 1, 1);
    await (await open("killed")).save("k.cl", "second", "first");
    expect(readdirSync(sandbox.path("killed"))).toEqual(["k.cl"]);
  });

  test("beside a named file the page can add a source, and read or write nothing else", async () => {
    sandbox.write({ "only/k.cl": "", "only/other.cl": "private", "outside/x.h": "" });
    symlinkSync("../outside", sandbox.path("only/link"));
    const { save, watch } = await open("only/k.cl");
    await save("inc/new.h", "added", null);
    expect(String(onDisk("only/inc/new.h"))).toBe("added");
    const refused = ["other.cl", "run.sh", ".git/a.h", "link/new.h", "link/x.h"];
    for (const name of refused) await expect(save(name, "x", null)).rejects.toThrow("not named on the command line");
    await expect(save("../up.cl", "x", null)).rejects.toThrow("relative path");
    const events = watch([...refused, "k.cl"]);
    await eventually(() => expect(events).toEqual([["k.cl", ""]]));
  });
});

describe("watching", () => {
  test("the page hears of a save and of a deletion", async () => {
    sandbox.write({ "seen.cl": "one" });
    const events = (await open("seen.cl")).watch(["seen.cl"]);
    await eventually(() => expect(events).toEqual([["seen.cl", "one"]]));
    sandbox.write({ "seen.cl": "two\r\n" });
    await eventually(() => expect(events.at(-1)).toEqual(["seen.cl", "two\n"]));
    rmSync(sandbox.path("seen.cl"));
    await eventually(() => expect(events.at(-1)).toEqual(["seen.cl", null]));
  });

  test("the page hears what a document's data holds, or why it cannot be had", async () => {
    const files = { "k.cl": "", "in.csv": { path: "a.csv" } };
    sandbox.write({ "fed/d.json": { version: 1, main: "k.cl", files }, "fed/a.csv": "1", "private.csv": "3" });
    const events = (await open("fed/d.json")).watch([]);
    const hears = (more) => eventually(() => expect(events.at(-1)).toEqual({ name: "in.csv", ...more }));
    await hears({ base64: btoa("1") });
    sandbox.write({ "fed/a.csv": "22" });
    await hears({ base64: btoa("22") });
    rmSync(sandbox.path("fed/a.csv"));
    await hears({ problem: expect.stringMatching(/Cannot read .*a\.csv/) });
    symlinkSync("../private.csv", sandbox.path("fed/a.csv"));
    await hears({ problem: expect.stringContaining("outside its folder") });
  });

  test("a client that asks hears of new and renamed files, and of none that opening would leave out", async () => {
    sandbox.write({ "live/k.cl": "k", "live/util.h": "u", "beyond.h": "secret" });
    const { watch } = await open("live");
    const [events, plain] = [watch(["k.cl"], true), watch(["k.cl"])];
    await eventually(() => expect(events).toHaveLength(2));
    renameSync(sandbox.path("live/util.h"), sandbox.path("live/consts.h"));
    await eventually(() =>
      expect(events.slice(2)).toEqual([
        ["consts.h", "u"],
        ["util.h", null],
      ]),
    );
    symlinkSync("../beyond.h", sandbox.path("live/link.h"));
    sandbox.write({ "live/.hidden.h": "", "live/notes.txt": "", "live/a/b/new.h": "n" });
    await eventually(() => expect(events.slice(4)).toEqual([["a/b/new.h", "n"]]));
    expect(plain).toEqual([["k.cl", "k"]]);
  });

  test("beside a named file, only a header that it includes joins", async () => {
    sandbox.write({ "lone/k.cl": "", "lone/other.cl": "private" });
    const events = (await open("lone/k.cl")).watch(["k.cl"], true);
    await eventually(() => expect(events).toHaveLength(1));
    sandbox.write({ "lone/more.cl": "private", "lone/t.def": "t", "lone/k.cl": '#include "t.def"' });
    await eventually(() => expect(events).toContainEqual(["t.def", "t"]));
    expect(JSON.stringify(events)).not.toContain("private");
  });

  test("it hears of a header outside the document, also after the file was opened again", async () => {
    sandbox.write({ "deep/k.cl": '#include "../above.h"', "above.h": "" });
    const { watch, build } = await open("deep/k.cl");
    const events = watch(["k.cl"]);
    await eventually(() => expect(events).toHaveLength(1));
    await open("deep/k.cl");
    await build();
    await eventually(() => {
      sandbox.write({ "above.h": `// ${Math.random()}` });
      expect(events).toContain("header");
    });
  });
});

describe("packing", () => {
  test("the result builds without the disk, with headers from -I folders", async () => {
    const source = `#include <lib.h>\n#include "table.def"\n${kernel("NAME")}`;
    sandbox.write({
      "app/src/k.cl": source,
      "app/src/table.def": "",
      "app/lib/lib.h": "#define NAME packed",
      "app/lib/unused.h": "",
    });
    const { document, headers, leftOut } = await (await open("app/src/k.cl", ["app/lib"])).pack();
    rmSync(sandbox.path("app"), { recursive: true });
    expect({ headers, leftOut }).toEqual({ headers: ["lib/lib.h"], leftOut: [] });
    expect(JSON.stringify(document)).not.toContain(sandbox.root);
    expect(kernelNames(await agent.build(agent.oclgrind, document))).toEqual(["packed"]);
  });

  test("nothing hidden or outside the named folders is packed", async () => {
    sandbox.write({ "pub/k.cl": "", "pub/.key": "SECRET", "private.h": "SECRET" });
    symlinkSync("../private.h", sandbox.path("pub/link.h"));
    const source = ["../private.h", ".key", "link.h"].map((name) => `#include "${name}"`).join("\n");
    const packed = await (await open("pub/k.cl")).pack({ version: 1, main: "k.cl", files: { "k.cl": source } });
    expect(packed.leftOut).toEqual(["../private.h", ".key", "link.h"]);
    expect(JSON.stringify(packed)).not.toContain("SECRET");
  });
});
