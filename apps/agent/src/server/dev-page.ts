import { request as forward } from "node:http";
import { connect } from "node:net";
import type { Page } from "./page.ts";

/** Passes the page's requests on to `next dev`, so that hot reload works through the agent's own origin. */
export function devPage(port: number): Page {
  const target = { host: "127.0.0.1", port };
  return {
    scriptSources: ["'unsafe-inline'", "'unsafe-eval'"],
    serve(request, response) {
      const { url: path, method, headers } = request;
      const onward = forward({ ...target, path, method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      request.pipe(onward.on("error", () => response.destroy()));
    },
    upgrade({ url, headers }, socket) {
      const onward = connect(target).on("error", () => socket.destroy());
      onward.write(
        `GET ${url} HTTP/1.1\r\n${Object.entries(headers)
          .map(([name, value]) => `${name}: ${value}\r\n`)
          .join("")}\r\n`,
      );
      socket.pipe(onward).pipe(socket);
    },
  };
}
