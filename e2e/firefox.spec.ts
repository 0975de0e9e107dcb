// Playwright drives only its own build of Firefox. Puppeteer drives the one that users have, through WebDriver BiDi.
import puppeteer from "puppeteer-core";
import { FIREFOX } from "../scripts/lib/needs.mjs";
import { onPath } from "../scripts/lib/system.mjs";
import { contextOptions } from "./support/browser.ts";
import { test as base, expect } from "./support/fixtures.ts";

const test = base.extend({
  async firefox({ faults }, use) {
    const executablePath = process.env.CLPLAY_FIREFOX ?? onPath(FIREFOX);
    if (!executablePath)
      throw new Error("Firefox is not on the PATH. `npm test` installs it, or CLPLAY_FIREFOX can name it.");
    const browser = await puppeteer.launch({
      browser: "firefox",
      protocol: "webDriverBiDi",
      executablePath,
      // Firefox would ask its maker's servers for settings.
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DISABLED: "1", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    });
    const [page] = await browser.pages();
    await page.setViewport(contextOptions.viewport);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => ["error", "warn"].includes(message.type()) && faults.push(message.text()));
    await use(page);
    await browser.close();
  },
});

const STATUS = '[aria-label="Build status"]';
const TEXT = '[aria-label="Editor"] .view-lines';
const VALUES = '[aria-label="Values of out"] td button';

test("in Firefox: edits, builds, runs, reads numbers, traces one, and finds the work after a reload", async ({
  firefox: page,
  agent,
}) => {
  const texts = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent.replace(/\s+/g, " ")));
  const expectText = (selector, text) => expect.poll(async () => (await texts(selector)).join(" ")).toContain(text);

  await page.goto(agent.url);
  await expectText(STATUS, "SUCCESS");
  await page.click(TEXT);
  await page.keyboard.down("Control");
  await page.keyboard.press("End");
  await page.keyboard.up("Control");
  await page.keyboard.type("#error oops");
  await expectText('[aria-label="Problems"]', "oops");
  await page.waitForSelector(".squiggly-error");
  await page.keyboard.press("Home");
  await page.keyboard.type("// ");
  await expectText(STATUS, "SUCCESS");

  await page.click('::-p-aria(Run[role="button"])');
  await expectText(VALUES, "0 1 4 9 16 25");
  await (await page.$$(VALUES))[3].click();
  await expectText('[role="toolbar"][aria-label="Trace"]', "Work-item 3");
  await expectText(TEXT, "out[3] = 9");

  await page.reload();
  await expectText(TEXT, "// #error oops");
  await expectText(STATUS, "SUCCESS");
});
