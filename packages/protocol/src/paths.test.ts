import { posix, win32 } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderOf, normalize, resolve, safeName, stemOf } from "./paths.ts";

test("paths resolve as Node's do", () => {
  const path = fc.array(fc.constantFrom("a", "b c", ".", "..", "")).map((parts) => parts.join("/"));
  const alike = fc.property(path, path, (folder, name) => {
    expect(resolve(`/${folder}`, name)).toBe(posix.resolve(`/${folder}`, name));
  });
  fc.assert(alike, { seed: 1, numRuns: 500 });
});

test("on Windows, paths on a share resolve as Node's do there", () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  const path = fc.array(fc.constantFrom("a", "b c", ".", "..")).map((parts) => parts.join("/"));
  const alike = fc.property(path, path, (below, name) => {
    const folder = `//server/share/${below}`;
    expect(resolve(folder, name)).toBe(win32.resolve(folder, name).replaceAll("\\", "/"));
  });
  fc.assert(alike, { seed: 1, numRuns: 200 });
  expect([folderOf("//server/share/k.cl"), resolve("/", "a/b")]).toEqual(["//server/share/", "/a/b"]);
});

test("a drive is a root, and a relative path keeps its way out", () => {
  expect([normalize("C:/a/../../b"), folderOf("C:/b"), normalize("a/../../b")]).toEqual(["C:/b", "C:/", "../b"]);
});

test("any text makes a harmless file name", () => {
  const harmless = fc.property(fc.string({ unit: "binary" }), (text) => {
    expect(safeName(`../${text}`)).toMatch(/^[\p{L}\p{N}_][^/\\\p{Cc}]*$/u);
  });
  fc.assert(harmless, { seed: 2 });
  expect(safeName(stemOf("a/Intel(R) Xeon @ 2.6.clplay.json"))).toBe("Intel-Xeon-2.6");
});
