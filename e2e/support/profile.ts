import { contextOptions, launchOptions } from "./browser.ts";

/**
 * A browser's profile that tests take turns with. Only one on disk keeps the page's compiled scripts, which are half of
 * the cost of a load. Each test finds its storage empty; settings belong on the test's page, and not on its context.
 */
export async function withProfile(chromium, origin, use) {
  const args = [...launchOptions.args, "--process-per-site"];
  const context = await chromium.launchPersistentContext("", { ...launchOptions, args, ...contextOptions });
  const [blank] = context.pages();
  // While this tab stays on the site, the others share its process, with its fonts and compiled code.
  await blank.goto(`${origin}/icon.svg`);
  const session = await context.newCDPSession(blank);
  const visited = new Set();
  context.on("request", (request) => request.isNavigationRequest() && visited.add(new URL(request.url()).origin));

  async function lend(test) {
    for (const one of visited) await session.send("Storage.clearDataForOrigin", { origin: one, storageTypes: "all" });
    visited.clear();
    await test(context);
    await Promise.all(context.pages().map((page) => page !== blank && page.close()));
  }

  await use({ lend });
  await context.close();
}
