import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { connect, createServer as createForwarder } from "node:net";
import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

/** Some other site or program on this machine. */
async function stranger(port = 0) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { "Content-Type": "text/html" }).end("<title>Elsewhere</title>");
  }).on("upgrade", (request, socket) => asked.push(request.url) && socket.destroy());
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    asked,
    origin: `http://localhost:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

const socketOpens = (page, url) =>
  page.evaluate(
    (address) =>
      new Promise((resolve) =>
        Object.assign(new WebSocket(address), { onopen: () => resolve(true), onerror: () => resolve(false) }),
      ),
    url,
  );

test("the agent listens on 127.0.0.1, and not on the rest of the machine's addresses", async ({ agent }) => {
  const reaches = (host) =>
    new Promise((resolve) => {
      const socket = connect(agent.port, host, () => resolve(Boolean(socket.destroy()))).on("error", () =>
        resolve(false),
      );
    });
  expect(await reaches("127.0.0.1")).toBe(true);
  expect(await reaches("127.0.0.2")).toBe(false);
});

test("a loopback Host is served, on any port, and another Host is not", async ({ agent }) => {
  const statusFor = async (host) =>
    (await once(get({ host: "127.0.0.1", port: agent.port, headers: { host }, agent: false }), "response"))[0].resume()
      .statusCode;
  expect(await statusFor("localhost:1")).toBe(200);
  expect(await statusFor(`rebound.example:${agent.port}`)).toBe(403);
});

test("the socket takes the page's origin with the token, and nothing less", async ({ page, agent }) => {
  const socket = `ws://localhost:${agent.port}/ws?token=`;
  await page.goto(agent.origin);
  expect(await socketOpens(page, socket + agent.token)).toBe(true);
  expect(await socketOpens(page, `${socket}wrong`)).toBe(false);
  const site = await stranger();
  await page.goto(site.origin);
  expect(await socketOpens(page, socket + agent.token)).toBe(false);
  site.close();
});

test("another site can neither read nor frame the page, and the page cannot reach out", async ({ page, agent }) => {
  const site = await stranger();
  const fetches = (url) =>
    page.evaluate(
      (address) =>
        fetch(address).then(
          () => true,
          () => false,
        ),
      url,
    );
  await page.goto(site.origin);
  expect(await fetches(`${agent.origin}/proof`)).toBe(false);
  await page.setContent(`<iframe src="${agent.origin}"></iframe>`);
  expect(page.frames()[1].url()).not.toContain(agent.origin);
  await page.goto(agent.origin);
  expect(await fetches(`${agent.origin}/proof`)).toBe(true);
  await fetches(`${site.origin}/leak`);
  expect(site.asked).not.toContain("/leak");
  await expect(page.addScriptTag({ content: "window.injected = true" })).rejects.toThrow(/Content Security Policy/);
  site.close();
});

test("the token leaves the address and works from then on, and a false one does not replace it", async ({
  playground,
  agent,
}) => {
  expect(playground.page.url()).toBe(`${agent.origin}/`);
  await playground.page.goto(`${agent.origin}/#token=false`);
  await expect(playground.page).toHaveURL(`${agent.origin}/`);
  await playground.page.reload();
  await expect(playground.status).toContainText("SUCCESS");
});

test("the browser is opened with a code that works once", async ({ sandbox, tab, browser }) => {
  sandbox.write({ "bin/xdg-open": `#!/bin/sh\necho "$1" > "${sandbox.path("opened")}"\n` });
  chmodSync(sandbox.path("bin/xdg-open"), 0o755);
  const child = sandbox.spawn(["--port", "0", "--source", GOOD], {
    env: { PATH: `${sandbox.path("bin")}:${process.env.PATH}` },
  });
  const token = /token=(\S+)/.exec(await once(child.stdout, "data"))[1];
  await expect
    .poll(() => existsSync(sandbox.path("opened")) && readFileSync(sandbox.path("opened"), "utf8"))
    .toContain("#code=");
  const address = readFileSync(sandbox.path("opened"), "utf8").trim();
  expect(address).not.toContain(token);
  await tab.open(address);
  await expect(tab.status).toContainText(/SUCCESS.*good/);
  const late = await browser.newPage();
  await late.goto(address);
  await expect(late.getByText("does not have your token")).toBeVisible();
  await late.close();
});

test("the page stays editable while the agent is gone, gives a stranger no token, and reconnects", async ({
  sandbox,
  tab,
}) => {
  const first = await sandbox.serve();
  await tab.open(first.url);
  await expect(tab.status).toContainText("SUCCESS");
  first.child.kill("SIGKILL");
  await expect(tab.alert("The agent is gone")).toBeVisible();
  await tab.setSource(GOOD);
  await expect(tab.status).not.toContainText("SUCCESS");
  const impostor = await stranger(first.port);
  await expect.poll(() => impostor.asked.length).toBeGreaterThan(1);
  impostor.close();
  expect(impostor.asked.join()).not.toContain(first.token);
  await sandbox.serve(["--port", String(first.port)]);
  await expect(tab.status).toContainText(/SUCCESS.*good/);
  await expect(tab.alert("The agent is gone")).toHaveCount(0);
});

test("the page works through a forwarded port with another number", async ({ tab, agent }) => {
  const forwarder = createForwarder((socket) => {
    const onward = connect(agent.port, "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => {});
    socket.pipe(onward).pipe(socket);
  }).listen(0, "127.0.0.1");
  await once(forwarder, "listening");
  await tab.open(`http://localhost:${forwarder.address().port}/#token=${agent.token}`);
  await expect(tab.status).toContainText("SUCCESS");
  forwarder.close();
});
