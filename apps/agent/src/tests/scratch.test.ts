import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Sandbox } from "../testing/harness.ts";

test("an agent removes the folders that killed agents left, and no others", async () => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.dispose());
  const [old, recent, running] = ["clplay-99999999-oldold", "clplay-99999999-recent", `clplay-${process.pid}-living`];
  sandbox.write(Object.fromEntries([old, recent, running].map((name) => [`../tmp/${name}/file`, ""])));
  for (const name of [old, running]) utimesSync(join(sandbox.env.TMPDIR, name), 0, 0);
  await sandbox.serve();
  await expect.poll(() => readdirSync(sandbox.env.TMPDIR), { timeout: 30_000 }).not.toContain(old);
  expect(readdirSync(sandbox.env.TMPDIR)).toEqual(expect.arrayContaining([recent, running]));
});
