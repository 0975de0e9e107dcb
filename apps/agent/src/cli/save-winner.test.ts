import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sandboxForFile } from "../testing/builds.ts";
import { documentWith } from "../testing/running.ts";
import { applyWinner } from "./save-winner.ts";

const sandbox = sandboxForFile();

test("a winner goes only to the kernel that was tuned, with its local size as the sweep spells it", () => {
  const launches = [{ kernel: "k" }];
  sandbox.write({ "k.clplay.json": documentWith("", { launches, tune: { local: [["32 / W"]] } }) });
  const path = sandbox.path("k.clplay.json");
  applyWinner(path, { defines: { W: "2" }, local: [16] }, { launches, launch: 0 });
  const other = { launches: [{ kernel: "other" }], launch: 0 };
  expect(() => applyWinner(path, { defines: { W: "4" }, local: null }, other)).toThrow("was not written");
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({
    defines: { W: "2" },
    launches: [{ local: ["32 / W"] }],
  });
});
