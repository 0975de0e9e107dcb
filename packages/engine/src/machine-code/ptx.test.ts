import { readFileSync } from "node:fs";
import { ClplayError } from "@clplay/protocol";
import { expect, test, vi } from "vitest";
import { ptxViews } from "./ptx.ts";

const fixture = (name) =>
  readFileSync(new URL(`../../../source/src/machine-code/fixtures/${name}`, import.meta.url), "utf8");

test("PTX has the driver's registers, else those of the installed ptxas, else none, and says which", async () => {
  const run = vi.fn(async () => ({ log: fixture("k.ptxas.log").replace("Used 10 reg", "Used 12 reg") }));
  async function read(driverLog) {
    const { listing, notes } = await ptxViews({ run }, fixture("k.ptx"), { driverLog })[0].read();
    return [listing.kernels.find(({ name }) => name === "first").registers, notes];
  }
  expect(await read(fixture("k.driver.log"))).toEqual([10, undefined]);
  expect(run).not.toHaveBeenCalled();
  expect(await read("")).toEqual([12, ["Its registers are those of the installed ptxas."]]);
  expect(run).toHaveBeenCalledWith("ptxas", expect.arrayContaining(["-arch=sm_90"]), expect.anything());
  run.mockRejectedValue(new ClplayError("notFound", "ptxas was not found."));
  expect(await read("")).toEqual([undefined, ["Its registers are not known: ptxas was not found."]]);
});
