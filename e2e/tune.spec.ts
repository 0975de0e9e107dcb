import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "./support/fixtures.ts";

const pathOf = (name) =>
  fileURLToPath(new URL(`../apps/agent/src/tests/tune/fixtures/${name}.clplay.json`, import.meta.url));
const trialsOf = ({ results }) => results.getByRole("table", { name: "Trials" }).getByRole("row");

async function tune(playground, name) {
  await playground.drop(pathOf(name));
  await expect(playground.tab(JSON.parse(readFileSync(pathOf(name), "utf8")).main)).toBeVisible();
  await playground.tab("Tune").click();
  await expect(playground.results).toContainText("Tuning tries each combination");
  await playground.button("Start tuning").click();
}

test("only a right configuration wins a sweep", async ({ playground }) => {
  await test.step("an outlier lets no wrong configuration win, and each says why in its row", async () => {
    await tune(playground, "sentinel-sweep");
    await expect(playground.results).toContainText(/Best: SKIP=1 .*which is the starting configuration/);
    await expect(trialsOf(playground).filter({ hasText: "wrong result: dist differs" })).toHaveCount(2);
    await expect(playground.results.getByText("If dist is no output, list it under Scratch.")).toHaveCount(1);
    await expect(playground.results).not.toContainText(/clplay tune|tune\.scratch|Apply the winner/);
    await expect(playground.results).toContainText("only held against the program as it stands");
  });

  await test.step("an output of another size cannot win", async () => {
    await tune(playground, "resized-output");
    await expect(playground.results).toContainText("Best: PER=64");
    await expect(trialsOf(playground).filter({ hasText: "It cannot be checked" })).toHaveCount(2);
  });

  await test.step("late steps count, and the winner heads the table", async () => {
    await tune(playground, "slow-late-steps");
    await expect(playground.results).toContainText("Best: MODE=0");
    await expect(trialsOf(playground).nth(1)).toHaveClass("best");
  });

  await test.step("a macro that the source overrides is refused", async () => {
    await tune(playground, "shadowed-macro");
    await expect(playground.results).toContainText(/UNROLL cannot be swept.*#ifndef UNROLL/);
  });

  await test.step("an example's sweep goes with its kernel", async () => {
    await playground.example("Tiled matrix product", "matmul.cl");
    await playground.tab("Tune").click();
    await expect(playground.field("Value of swept define TILE")).toBeVisible();
    await playground.setSource("kernel void mine(global int *o) { o[get_global_id(0)] = 7; }");
    await expect(playground.field("Value of swept define TILE")).toBeHidden();
    await playground.enter("Local sizes to sweep", "32");
    await playground.button("Start tuning").click();
    await expect(playground.results).toContainText("Best: local 32");
  });
});

test("several launches get a total, and a pinned run's time is not held against the simulator's", async ({
  playground,
}) => {
  await playground.tab("Arguments").click();
  await playground.button("Add a launch").click();
  await playground.button("Run").click();
  await expect(playground.results.getByRole("table", { name: "Timing" }).getByRole("row").last()).toContainText(
    "Total",
  );
  await playground.button("Pin").click();
  await playground.pick("oclg");
  await playground.button("Run").click();
  await expect(playground.results).toContainText("times on the simulator are not compared");
  await expect(playground.results).not.toContainText(/as (slow|fast)|Median/);
});
