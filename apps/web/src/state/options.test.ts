import { optionsOf, overriddenIn } from "@clplay/source/options";
import { expect, test } from "vitest";
import { openPage } from "./testing/fake-host.ts";

async function pageWith(fields) {
  const page = await openPage();
  page.drafts.edit(fields);
  return {
    ...page,
    typeKeys(keys, before = "", after = "") {
      for (let count = 1; count <= keys.length; count++) page.optionsEditor.type(before + keys.slice(0, count) + after);
    },
    compiled: () => Object.fromEntries(optionsOf(page.drafts.document()).defines),
  };
}

test("a -D that is typed wins over the table, and the rows that it passes on its way keep their values", async () => {
  const { drafts, optionsEditor, typeKeys, compiled } = await pageWith({ defines: { S: 7, SCALE: "2" } });
  typeKeys("-DSCALE=5 -D 'SUM=1 + 2'");
  expect(compiled()).toEqual({ S: "7", SCALE: "5", SUM: "1 + 2" });
  expect(overriddenIn(drafts.document())).toEqual([]);
  optionsEditor.type("");
  expect(drafts.document().defines).toEqual({ S: 7, SCALE: "2" });
});

test("the table and Apply take their macro out of the options, where it can be typed again", async () => {
  const { drafts, optionsEditor, tuning, typeKeys, compiled } = await pageWith({ options: "-w -DTILE=8 -DN=4 -DM=1" });
  await tuning.apply({ defines: { TILE: "16" } });
  expect(drafts.document()).toMatchObject({ options: "-w -DN=4 -DM=1", defines: { TILE: "16" } });
  optionsEditor.setTable({ TILE: "16", N: "9" });
  expect(drafts.document().options).toBe("-w -DM=1");
  typeKeys(" -DTILE=8", "-w -DM=1");
  expect(compiled()).toEqual({ TILE: "8", N: "9", M: "1" });
});

test("a document that came with two values keeps the table's through other edits, and is told of it", async () => {
  const { drafts, optionsEditor, typeKeys, compiled } = await pageWith({ options: "-DSCALE=5", defines: { SCALE: 2 } });
  typeKeys("-w ", "", "-DSCALE=5");
  optionsEditor.setTable({ SCALE: "2", N: "1" });
  expect(compiled()).toEqual({ SCALE: "2", N: "1" });
  expect(overriddenIn(drafts.document())).toEqual([{ name: "SCALE", given: "5", used: "2" }]);
});
