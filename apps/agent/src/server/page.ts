import { readFileSync } from "node:fs";
import type { IncomingMessage, RequestListener } from "node:http";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { statOf } from "@clplay/jobs/disk";
import { ClplayError } from "@clplay/protocol";
import sirv from "sirv";
import { pageFolder } from "../installation.ts";
import { inlineScriptHashes } from "./guards/headers.ts";

export interface Page {
  serve: RequestListener;
  /** What the Content-Security-Policy must allow for the page's scripts. */
  scriptSources: string[];
  upgrade?(request: IncomingMessage, socket: Duplex): void;
}

/** The page as Next.js exported it. */
export function builtPage(): Page {
  const index = join(pageFolder, "index.html");
  if (!statOf(index)) throw new ClplayError("failed", "The page has not been built. Run `npm run build`.");
  const serve = sirv(pageFolder, {
    etag: true,
    setHeaders: (response, path) =>
      response.setHeader(
        "Cache-Control",
        path.startsWith("/_next/static/") ? "max-age=31536000, immutable" : "no-cache",
      ),
  });
  return { serve, scriptSources: inlineScriptHashes(readFileSync(index, "utf8")) };
}
