import { setTimeout as delay } from "node:timers/promises";
import type { Page } from "@playwright/test";
import type { Stage } from "./stage.ts";
import { SETTLE_MS } from "./suites/builds.ts";

/** Opens the page on a file, lets it build and settle, and does some work in it. */
export async function inPage(stage: Stage, args: string[], work: (page: Page) => Promise<void>): Promise<void> {
  const { chromium } = await import("@playwright/test");
  const { launchOptions } = await import("../../e2e/support/browser.ts");
  const { url } = await stage.serve(...args);
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({
      viewport: { width: 1280, height: 720 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(120_000);
    await page.goto(url.href);
    await statusIs(page, "SUCCESS");
    await delay(SETTLE_MS);
    await work(page);
  } finally {
    await browser.close();
  }
}

export const STATUS = '[aria-label="Build status"]';

export const statusIs = (page: Page, word: string) => page.locator(STATUS).getByText(word).waitFor();

interface Sight {
  selector: string;
  text?: string;
}

/**
 * Milliseconds from the last key or click of an action until something is on the screen, by the page's own clock: from
 * the event's time stamp to the frame that shows it. What is there already must first go away.
 */
export async function untilSeen(
  page: Page,
  sight: Sight,
  action: (isLast: () => Promise<void>) => Promise<unknown>,
): Promise<number> {
  const watch = await page.evaluateHandle(({ selector, text = "" }) => {
    const isSeen = () => document.querySelector(selector)?.textContent?.includes(text) === true;
    const state = { inputAt: 0, isArmed: false, wasAway: !isSeen() };
    const stop = new AbortController();
    for (const type of ["keydown", "click"])
      addEventListener(type, ({ timeStamp }) => Object.assign(state, state.isArmed && { inputAt: timeStamp }), {
        capture: true,
        signal: stop.signal,
      });
    const seen = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!isSeen()) state.wasAway = true;
        else if (state.wasAway && state.inputAt > 0) {
          observer.disconnect();
          stop.abort();
          // The editor changes its DOM within a frame, which is then painted; React does so between frames.
          const done = () => resolve(performance.now() - state.inputAt);
          if (selector.includes("squiggly")) setTimeout(done);
          else requestAnimationFrame(done);
        }
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    return { state, seen };
  }, sight);
  await action(() => watch.evaluate(({ state }) => void Object.assign(state, { isArmed: true })));
  return watch.evaluate(({ seen }) => seen);
}

/** For an action of one key or click. */
export const fromInput = (page: Page, sight: Sight, input: () => Promise<unknown>) =>
  untilSeen(page, sight, (isLast) => isLast().then(input));

export async function goToEndOfLine(page: Page, line: number): Promise<void> {
  await page.getByRole("textbox", { name: "Source" }).focus();
  await page.keyboard.press("Control+G");
  await page.keyboard.type(String(line));
  await page.keyboard.press("Enter");
  await page.keyboard.press("End");
}

export async function paste(page: Page, text: string): Promise<() => Promise<void>> {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.getByRole("textbox", { name: "Source" }).focus();
  await page.keyboard.press("Control+A");
  return () => page.keyboard.press("Control+V");
}
