import { ClplayError } from "@clplay/protocol";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { liveCompilers, replaces } from "./index.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** After one edit, which has taught it the driver's pace. clangd takes 20 ms. */
async function typing(buildMs, more = {}) {
  const asks = {
    isWanted: () => true,
    isLarge: () => false,
    askClangd: vi.fn(() => new Promise((resolve) => setTimeout(resolve, 20))),
    askDriver: vi.fn(async () => ({ buildMs, cached: false })),
    onClangdFailure: vi.fn(),
    ...more,
  };
  const compilers = liveCompilers(asks);
  async function edit(wait = 1000) {
    compilers.edited();
    await vi.advanceTimersByTimeAsync(wait);
  }
  await edit();
  vi.clearAllMocks();
  return { ...asks, compilers, edit };
}

test.each([
  [10, 0],
  [200, 20],
  [1000, 150],
])("a driver that takes %i ms is asked once, after %i ms", async (buildMs, wait) => {
  const { edit, askDriver, askClangd } = await typing(buildMs);
  await edit(0);
  expect(askClangd).toHaveBeenCalledOnce();
  if (wait > 0) {
    await vi.advanceTimersByTimeAsync(wait - 1);
    expect(askDriver).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
  }
  expect(askDriver).toHaveBeenCalledOnce();
  await vi.advanceTimersByTimeAsync(1000);
  expect(askDriver).toHaveBeenCalledOnce();
});

test("with a core to spare, a slow driver starts at once, and while it works waits for a pause", async () => {
  const { edit, askDriver } = await typing(1000, { hasCoreToSpare: true });
  askDriver.mockImplementation(() => new Promise((resolve) => setTimeout(resolve, 1000)));
  for (const wait of [0, 100, 100]) {
    await edit(wait);
    expect(askDriver).toHaveBeenCalledOnce();
  }
  await vi.advanceTimersByTimeAsync(50);
  expect(askDriver).toHaveBeenCalledTimes(2);
});

test("a large document goes to both only when the typing pauses", async () => {
  const { edit, askDriver, askClangd } = await typing(10, { isLarge: () => true });
  for (const wait of [100, 100, 100, 1000]) await edit(wait);
  expect(askClangd).toHaveBeenCalledOnce();
  expect(askDriver).toHaveBeenCalledOnce();
});

test("a missing clangd is asked again only after a restart, and is no failure", async () => {
  const { edit, compilers, askClangd, onClangdFailure } = await typing(10);
  askClangd.mockRejectedValue(new ClplayError("notFound", "No clangd.", "missingTool"));
  await edit();
  await edit();
  expect(askClangd).toHaveBeenCalledOnce();
  compilers.restart();
  expect(askClangd).toHaveBeenCalledTimes(2);
  expect(onClangdFailure).not.toHaveBeenCalled();
});

test.each([
  ["notFound", []],
  ["stale", []],
  ["failed", [["Why."], [undefined]]],
])("clangd is asked again after an error of kind %s", async (kind, told) => {
  const { edit, askClangd, onClangdFailure } = await typing(10);
  askClangd.mockRejectedValueOnce(new ClplayError(kind, "Why."));
  await edit();
  await edit();
  expect(askClangd).toHaveBeenCalledTimes(2);
  expect(onClangdFailure.mock.calls).toEqual(told);
});

test("whose answer wins", () => {
  const clangd = (revision) => ({ revision, diagnostics: [], isProvisional: true });
  const driver = (revision) => ({ revision, diagnostics: [], isProvisional: false });
  expect(replaces(driver(2), clangd(2), 2)).toBe(true);
  expect(replaces(clangd(2), driver(2), 2)).toBe(false);
  expect(replaces(clangd(2), driver(1), 2)).toBe(true);
  expect(replaces(driver(1), clangd(2), 2)).toBe(false);
  expect(replaces(clangd(1), undefined, 2)).toBe(false);
});
