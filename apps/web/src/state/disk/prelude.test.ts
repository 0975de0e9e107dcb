import { checkDocument } from "@clplay/protocol";
import { expect, test } from "vitest";
import { draftOfOpening, refreshed, withOverrides } from "./opening.ts";

const opening = (files, overrides?) => ({
  id: "start",
  name: "k.cl",
  fromLink: false,
  document: { version: 1, main: "k.cl", files },
  workspace: { id: "w", files: Object.keys(files) },
  overrides,
});

test("--prelude joins earlier work, and the prelude follows a file that is renamed or gone on disk", () => {
  const reopened = (draft, ...given) => withOverrides(opening(...given), refreshed(opening(...given), draft));
  const first = draftOfOpening(opening({ "k.cl": "k" }));
  const joined = reopened(first, { "k.cl": "k", "a.cl": "a" }, { prelude: ["a.cl"] });
  const renamed = reopened(joined, { "k.cl": "k", "b.cl": "a" });
  const gone = reopened(renamed, { "k.cl": "k" });
  const preludes = [joined, renamed, gone].map(({ document }) => checkDocument(document, "It").prelude);
  expect(preludes).toEqual([["a.cl"], ["b.cl"], undefined]);
});
