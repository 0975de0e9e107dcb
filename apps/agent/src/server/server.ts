import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { limits, proofOf } from "@clplay/protocol";
import { WebSocketServer } from "ws";
import { serveClient } from "./connection.ts";
import { securityHeaders } from "./guards/headers.ts";
import { hostRefusal } from "./guards/host.ts";
import { originRefusal } from "./guards/origin.ts";
import { tokenRefusal } from "./guards/token.ts";
import { type Agent, handlersFor } from "./handlers.ts";
import { listenOnLoopback } from "./listen.ts";
import type { Page } from "./page.ts";

function targetOf({ url = "" }: IncomingMessage) {
  const [path, ...query] = url.split("?");
  return { path, query: new URLSearchParams(query.join("?")) };
}

function answer(response: ServerResponse, status: number, body: string | object) {
  const type = typeof body === "string" ? "text/plain; charset=utf-8" : "application/json";
  response.writeHead(status, { "Content-Type": type, "Cache-Control": "no-store" });
  response.end(typeof body === "string" ? `${body}\n` : JSON.stringify(body));
}

function refuseSocket(socket: Duplex, status: number, reason: string) {
  socket.end(
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: ${reason.length}\r\n\r\n${reason}`,
    () => socket.destroy(),
  );
}

/** Serves the page and the socket, and returns the port. */
export function startServer(agent: Agent, page: Page, token: string, port: number): Promise<number> {
  const headers = Object.entries(securityHeaders(page.scriptSources));
  const sockets = new WebSocketServer({
    noServer: true,
    autoPong: false,
    maxPayload: limits.frameBytes,
    // Else all requests of one packet would have their answers made before the first of them is counted as unsent.
    allowSynchronousEvents: false,
  });

  async function onRequest(request: IncomingMessage, response: ServerResponse) {
    const { path, query } = targetOf(request);
    for (const [name, value] of headers) response.setHeader(name, value);
    const refusal = hostRefusal(request.headers) ?? (path === "/pair" ? originRefusal(request.headers) : undefined);
    if (refusal) return answer(response, 403, refusal);
    if (path === "/proof") {
      const { localPort = 0 } = request.socket;
      return answer(response, 200, {
        port: localPort,
        proof: await proofOf(token, query.get("nonce") ?? "", localPort),
      });
    }
    if (path !== "/pair") return page.serve(request, response);
    if (request.method === "POST" && agent.pairing.redeem(query.get("code") ?? ""))
      return answer(response, 200, { token });
    return answer(response, 403, "The code has been used or has expired. Use the address that `clplay` prints.");
  }

  function onUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer) {
    const { path, query } = targetOf(request);
    socket.on("error", () => socket.destroy());
    const stranger = hostRefusal(request.headers) ?? originRefusal(request.headers);
    if (stranger) return refuseSocket(socket, 403, stranger);
    if (path !== "/ws")
      return page.upgrade ? page.upgrade(request, socket) : refuseSocket(socket, 404, "The socket is at /ws.");
    const unknown = tokenRefusal(query.get("token"), token);
    if (unknown) return refuseSocket(socket, 401, unknown);
    const isPage = request.headers.origin !== undefined;
    sockets.handleUpgrade(request, socket, head, (client) =>
      serveClient(client, handlersFor(agent, isPage, new Promise((resolve) => client.on("close", resolve)))),
    );
  }

  const respond = (request: IncomingMessage, response: ServerResponse) =>
    onRequest(request, response).catch(() => response.destroy());
  return listenOnLoopback(() => createServer(respond).on("upgrade", onUpgrade), port);
}
