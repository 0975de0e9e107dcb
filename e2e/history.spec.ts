import { once } from "node:events";
import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";

const SOURCE = `kernel void k(global float *out) {
  int i = get_global_id(0);
  out[i] = i % 100 == 50 ? INFINITY : 6.14e-5f + i * 1e-9f;
}`;

test("reads small and infinite values, and keeps History and the pin over a reload and a new agent", async ({
  tab,
  sandbox,
}) => {
  const { page, results } = tab;
  const agent = await sandbox.serve();
  await tab.open(agent.url);
  await tab.setSource(SOURCE);
  await tab.button("Run").click();
  await tab.select("View").selectOption("line");
  await results.locator(".u-over").hover();
  await expect(results.locator(".u-value").last()).toHaveText(/^0\.000061\d+$/);
  await tab.button("Pin").click();
  await tab.tab("Arguments").click();
  await tab.select("Drawing of out").selectOption("heatmap");
  await tab.tab("Output").click();
  await expect(results.locator(".scale")).toHaveText(/^0\.00006140\.000062\d+ inf$/);

  await page.reload();
  await tab.tab("History").click();
  await tab.button("Show result 1").click();
  await expect(results).toContainText("before the reload");
  await expect(tab.button("Unpin")).toBeVisible();
  await tab.expectValues("out", ["0.0000614"]);
  await expectNothingSerious(page);

  agent.child.kill();
  await once(agent.child, "exit");
  await expect(tab.alert("The agent is gone")).toBeVisible();
  await tab.expectValues("out", ["0.0000614"]);
  await sandbox.serve(["--port", String(agent.port)]);
  await page.reload();
  await tab.tab("History").click();
  await tab.button("Show result 1").click();
  await expect(results).toContainText(/min 0\.0000614.*no longer has this run's buffers/);
  await tab.button("Run").click();
  await expect(results).toContainText(/Against pinned run 1.*The output is not compared/);
});

test("is told in plain words of a file that is no document, and of a device that is gone", async ({
  playground,
  sandbox,
}) => {
  const { page } = playground;
  sandbox.write({ "times.json": { clplayBaseline: 1, devices: {} } });
  await playground.drop(sandbox.path("times.json"));
  const notice = playground.alert("times.json is a baseline of times");
  await expect(notice.getByRole("code")).toHaveText("clplay test --baseline");
  await expect(notice).not.toContainText("`");
  await playground.pick("oclg");
  await page.routeWebSocket(/\/ws/, (socket) =>
    socket
      .connectToServer()
      .onMessage((frame) =>
        socket.send(typeof frame === "string" ? frame.replaceAll('"id":"oclg', '"unusable":true,"id":"other') : frame),
      ),
  );
  await page.reload();
  await expect(playground.alert("The device that you chose, Oclgrind Simulator, is not on")).toBeVisible();
  await expect(page.getByRole("radio", { name: /Oclgrind.*does not work/ })).toBeVisible();
  await expect(playground.device).toContainText("Oclgrind Simulator (does not work)");
});
