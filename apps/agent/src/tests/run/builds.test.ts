import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, it } from "vitest";
import { gate, kernel, sandboxForFile, startAgent } from "../../testing/builds.ts";
import { compileLibrary } from "../../testing/fake-drivers.ts";
import { documentWith } from "../../testing/running.ts";

const sandbox = sandboxForFile();
const log = sandbox.path("builds.log");
const agent = {};

beforeAll(async () => {
  const layer = fileURLToPath(new URL("../../testing/counting-layer.c", import.meta.url));
  compileLibrary(sandbox, "layer.so", layer, `-DLOG="${log}"`);
  sandbox.env.OPENCL_LAYERS = sandbox.path("layer.so");
  sandbox.write({ "k.cl": kernel() });
  Object.assign(agent, await startAgent(sandbox));
});

/** A worker that warms up builds a program of its own, which lacks the define. */
async function driverBuildsIn(work) {
  writeFileSync(log, "");
  await work();
  return readFileSync(log, "utf8").match(/COUNTED/g)?.length;
}

// clplay cannot know what an unknown option makes the compiler read, so its cache is of no help there.
describe.each([
  ["pocl", "-DCOUNTED"],
  ["oclgrind", "-DCOUNTED -fno-builtin"],
])("on %s with %s the driver builds once", (driver, options) => {
  it.each(["run", "export"])("for clplay %s", async (command) => {
    const work = async () => {
      const { status } = await sandbox.clplay([command, "k.cl", "-d", driver, "--global", "1", "--options", options]);
      expect(status).toBe(0);
    };
    expect(await driverBuildsIn(work)).toBe(1);
  });

  it.each(["run", "export"])("for each %s on the socket", async (method) => {
    for (const value of [1, 2]) {
      const document = documentWith(kernel(`${method}_it`, `o[get_global_id(0)] = ${value};`), { options });
      const work = async () =>
        expect((await agent.client.call(method, { device: agent[driver].id, document })).ok).not.toBe(false);
      expect(await driverBuildsIn(work)).toBe(1);
    }
  });
});

it("says when a compiler shared the processor with a run's timing, and only then", async () => {
  const run = () => agent.client.call("run", { device: agent.pocl.id, document: documentWith(kernel()) });
  const { source, reached } = gate(sandbox);
  const build = agent.build(agent.pocl, source);
  const pipe = await reached();
  expect((await run()).diagnostics).toMatchObject([{ stage: "run", message: expect.stringContaining("too long") }]);
  await pipe.close();
  await build;
  await expect.poll(async () => (await run()).diagnostics, { timeout: 60_000 }).toEqual([]);
});
