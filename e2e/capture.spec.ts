import { randomBytes } from "node:crypto";
import { compileApplication, documentAt } from "../apps/agent/src/testing/capturing.ts";
import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

test("lists an application's captures, replays one, traces a work-item, and says what no link holds", async ({
  tab,
  sandbox,
  serve,
}) => {
  test.slow();
  compileApplication(sandbox, "app", "-pthread");
  const env = { POCL_CACHE_DIR: sandbox.path("pocl") };
  await sandbox.clplay(["capture", "-o", "shots", "--launches", "4-5", "--", "./app", "few"], { env });
  await serve("shots");
  const list = tab.select("Capture");
  await expect(list.getByRole("option")).toHaveText([/^bump-4 · about .* in 8 launches$/, /^bump-5 /]);
  await list.selectOption({ index: 1 });
  await expect(list.locator("option:checked")).toContainText("bump-5");
  await expect(tab.status).toContainText("SUCCESS");
  await tab.button("Run").click();
  await expect(tab.results).toContainText("Passed");

  await tab.tab("Trace").click();
  await tab.enter("Work-item or element", "7");
  // Four launches before this one have each added 1.
  await expect(tab.text).toContainText(/x\[7\]\s=\s12/);
  await expectNothingSerious(tab.page);
  expect(Math.max(...[...tab.sent, ...tab.received].map((message) => JSON.stringify(message).length))).toBeLessThan(
    2 ** 20,
  );

  const { path } = documentAt(sandbox, "shots/bump-5.clplay.json").files["table-before.bin"];
  sandbox.write({ [`shots/${path}`]: randomBytes(2 ** 21) });
  await tab.button("Share").click();
  await expect(tab.alert("This does not fit: table-before.bin (2 MiB).")).toBeVisible();
});
