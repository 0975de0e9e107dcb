import { expect, test } from "vitest";
import { SetupEditor } from "./setup/editor.ts";
import { built, openPage, settle } from "./testing/fake-host.ts";

const kernelsOf = (...names) => names.map((name) => ({ name, parameters: [] }));
const LAUNCHES = [{ kernel: "a" }, { kernel: "b" }, { kernel: "c" }];

async function pageWith(tune, kernels = kernelsOf("a", "b", "c")) {
  const page = await openPage();
  await page.agent.last("build").answer(built({ kernels }));
  page.drafts.edit({ launches: LAUNCHES, tune });
  return { ...page, editor: new SetupEditor(page.drafts, kernels), document: page.drafts.document };
}

test("a sweep follows its launch when that is edited or moved, and lets go when it is removed", async () => {
  const { editor, document } = await pageWith({ launch: 2, local: [[8]], budget: 5 });
  editor.setLaunch(2, { global: [64] });
  editor.setLaunches(([a, b, c]) => [a, c, b]);
  expect(document().tune).toEqual({ launch: 1, local: [[8]], budget: 5 });
  editor.setLaunches(([a, , b]) => [a, b]);
  expect(document().tune).toEqual({ budget: 5 });
});

test("a sweep keeps its launch while that or an earlier one is commented out", async () => {
  for (const launch of [0, 2]) {
    const { editor, document } = await pageWith({ launch, local: [[8]] }, kernelsOf("b", "c"));
    editor.setSteps(2);
    expect(document().tune).toEqual({ launch, local: [[8]] });
  }
});

test("a new sweep does not inherit that of a program which has been replaced", async () => {
  const { editor, document } = await pageWith({ defines: { TILE: [8] }, local: [[8, 8]] }, kernelsOf("mine"));
  editor.setSweep({ budget: 5 });
  expect([document().tune, document().launches]).toEqual([{ budget: 5 }, [{ kernel: "mine" }]]);
});

test("Apply changes the launch that was tuned, wherever it is now, and no other", async () => {
  const { tuning, agent, editor, document } = await pageWith(undefined);
  tuning.start();
  await settle();
  agent.last("tune").on.started({ total: 1, spaceSize: 1, launch: 0, launches: LAUNCHES });
  await agent.last("tune").answer({ trials: [] });
  const apply = async (TILE) => {
    const outcome = tuning.apply({ defines: { TILE }, local: [16] }).catch(({ message }) => message);
    await settle();
    await agent.last("build").answer(built({ kernels: editor.kernels }));
    return outcome;
  };
  editor.setLaunches(([a, b, c]) => [b, a, c]);
  await apply("16");
  expect(document().launches).toEqual([{ kernel: "b" }, { kernel: "a", local: [16] }, { kernel: "c" }]);
  editor.setLaunches(([b, , c]) => [b, c]);
  expect([await apply("8"), document().launches]).toEqual([expect.stringContaining("is gone"), LAUNCHES.slice(1)]);
  expect(document().defines).toEqual({ TILE: "16" });
});

test("a winner is offered only if it beats the document, and only for the program that was tuned", async () => {
  const { tuning, agent, type } = await pageWith(undefined);
  async function offeredAfter(result) {
    tuning.start();
    await settle();
    await agent.last("tune").answer({ trials: [{ index: 0, ok: true, local: [8], medianMs: 2 }], ...result });
    return tuning.applicable()?.local;
  }
  expect(await offeredAfter({ startMs: 2, startsAsItStands: true })).toBeUndefined();
  expect(await offeredAfter({ startMs: 1, startsAsItStands: true })).toBeUndefined();
  expect(await offeredAfter({ startMs: 2, startsAsItStands: false })).toEqual([8]);
  expect(await offeredAfter({ startMs: 3, startsAsItStands: true })).toEqual([8]);
  await type("another kernel");
  expect(tuning.applicable()).toBeUndefined();
});
