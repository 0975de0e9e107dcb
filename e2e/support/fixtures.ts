import { test as base, expect } from "@playwright/test";
import { Sandbox } from "../../apps/agent/src/testing/harness.ts";
import { contextOptions } from "./browser.ts";
import { Playground } from "./playground.ts";
import { withProfile } from "./profile.ts";

export { expect };

/** What the browser itself logs while the agent is down. */
const EXPECTED = /ERR_CONNECTION_(REFUSED|RESET)|ERR_EMPTY_RESPONSE|WebSocket connection/;

/** Records the page's faults, and the methods that it calls. */
function observe(page, faults) {
  const sent = [];
  const received = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on(
    "console",
    (message) =>
      ["error", "warning"].includes(message.type()) && !EXPECTED.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) =>
      /^https?:\/\/(?!localhost[:/])/.test(request.url()) && faults.push(`A request went to ${request.url()}`),
  );
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload)));
    socket.on("framereceived", ({ payload }) =>
      received.push(typeof payload === "string" ? JSON.parse(payload) : { binaryBytes: payload.length }),
    );
  });
  return Object.assign(new Playground(page), { sent, received, methods: () => sent.map(({ method }) => method) });
}

async function withSandbox(use) {
  const sandbox = new Sandbox();
  await use(sandbox);
  await sandbox.dispose();
}

const sharedAgent = () => [
  async ({ browserName: _ }, use) => withSandbox(async (sandbox) => use(await sandbox.serve())),
  { scope: "worker" },
];

export const test = base.extend({
  /** One agent for the tests that need nothing special of theirs. */
  agent: sharedAgent(),

  /** Another for those that name files, since an agent shows each new tab what was named last. */
  diskAgent: sharedAgent(),

  profile: [({ playwright, agent }, use) => withProfile(playwright.chromium, agent.origin, use), { scope: "worker" }],

  context: ({ profile }, use) => profile.lend(use),

  sandbox: async ({ browserName: _ }, use) => withSandbox(use),

  /** Every test also shows that the console stays clean and that no other host is asked. */
  faults: async ({ browserName: _ }, use) => {
    const faults = [];
    await use(faults);
    expect(faults).toEqual([]);
  },

  /** A tab that has not been anywhere yet. */
  tab: async ({ page, faults }, use) => use(observe(page, faults)),

  /** The first page, built. */
  playground: async ({ tab, agent }, use) => {
    await tab.open(agent.url);
    await expect(tab.status).toContainText("SUCCESS");
    await use(tab);
  },

  /** Runs `clplay ARGS` in the sandbox, which hands its input to the disk's agent, and opens that in the tab. */
  serve: ({ tab, diskAgent: agent, sandbox }, use) =>
    use(async (...args) => {
      const env = { CLPLAY_TOKEN: agent.token };
      const { status, stderr } = await sandbox.clplay([...args, "--port", String(agent.port), "--no-open"], { env });
      expect(status, stderr).toBe(0);
      await tab.open(agent.url);
    }),

  /** Opens a tab: in the given context or, with none, in another browser. */
  newTab: async ({ browser, faults }, use) => {
    const contexts = [];
    await use(async (context) => {
      const own = context ?? (await browser.newContext(contextOptions));
      if (!context) contexts.push(own);
      return observe(await own.newPage(), faults);
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
