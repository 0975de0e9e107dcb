import { expect, test } from "vitest";
import { sourceTree } from "./source-tree.ts";

const treeOf = (files, folders) =>
  sourceTree(Object.keys(files)[0], { files: new Map(Object.entries(files)), folders, computed: new Set() }, []);

test("drops the folders above the sources, and search folders that give nothing", () => {
  const tree = treeOf(
    { "/one/two/main.cl": '#include "a.h"\n#include <b/b.h>', "/one/x/a.h": "", "/three/b/b.h": "" },
    ["/one/two", "/one/x", "/three", "/one"],
  );
  expect([...tree.files.keys()]).toEqual(["src/main.cl", "include/a.h", "include2/b/b.h"]);
  expect([...tree.folders.values()]).toEqual(["src", "include", "include2"]);
});

test("keeps folders together as far as an include leads", () => {
  const tree = treeOf({ "/one/two/gpu/main.cl": '#include "../common/a.h"', "/one/two/common/a.h": "" }, [
    "/one/two/gpu",
  ]);
  expect([...tree.files.keys()]).toEqual(["src/gpu/main.cl", "src/common/a.h"]);
});

test("renames a header that is included by its absolute path", () => {
  const tree = treeOf({ "/one/main.cl": "#include </two/a.h>", "/two/a.h": "" }, ["/one"]);
  expect(Object.fromEntries(tree.files)).toEqual({ "src/main.cl": '#include "include/a.h"', "include/a.h": "" });
});
