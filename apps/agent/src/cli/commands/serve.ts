import { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { absolutePath } from "@clplay/jobs/disk";
import { removeAbandonedFolders } from "@clplay/jobs/scratch";
import {
  badInput,
  type ClDocument,
  Client,
  checkAgent,
  checkDocument,
  DEFAULT_PORT,
  decodeLink,
  documentOf,
  messageOf,
  type OpenRequest,
  socketUrl,
} from "@clplay/protocol";
import { formatOptions } from "@clplay/source/options";
import { WebSocket } from "ws";
import { Openings } from "../../disk-sync/openings.ts";
import { PairingCodes } from "../../server/guards/pairing.ts";
import { userToken } from "../../server/guards/token.ts";
import { isPortTaken } from "../../server/listen.ts";
import { builtPage } from "../../server/page.ts";
import { startServer } from "../../server/server.ts";
import type { JsonFlags, SourceFlags } from "../flags.ts";
import {
  includeFoldersOf,
  isLinkArgument,
  preludeOf,
  readStandardInput,
  withOverrides,
  withPreludeOf,
} from "../input.ts";
import { complain, EXIT, print, printJson } from "../terminal.ts";

interface ServeFlags extends JsonFlags, SourceFlags {
  source?: string;
  port?: number;
  open: boolean;
}

async function requestOf(input: string | undefined, flags: ServeFlags): Promise<OpenRequest> {
  if (input !== undefined && flags.source !== undefined) throw badInput("Give an input or --source, not both.");
  const { options, defines } = withOverrides(documentOf("", ""), flags);
  const includeFolders = includeFoldersOf(flags);
  /** With no folder on disk to hold them, the -I folders become options. */
  const detached = ({ document, fromLink }: { document: ClDocument; fromLink: boolean }) => {
    const searched = formatOptions({ flags: [], defines: new Map(), includeFolders });
    const all = searched ? `${options ?? document.options ?? ""} ${searched}`.trim() : options;
    return { document: withPreludeOf(document, flags).document, fromLink, overrides: { options: all, defines } };
  };
  if (flags.source !== undefined)
    return detached({ document: checkDocument(documentOf("kernel.cl", flags.source), "--source"), fromLink: false });
  if (input === undefined) return {};
  if (input === "-") return detached(await readStandardInput());
  if (isLinkArgument(input)) return detached({ document: await decodeLink(input), fromLink: true });
  return { path: absolutePath(input), includeFolders, prelude: preludeOf(flags), overrides: { options, defines } };
}

/** Whoever holds the port must prove that it has the token before it is sent the token, or anything else. */
async function handOver(request: OpenRequest, port: number, token: string) {
  const origin = `http://127.0.0.1:${port}`;
  const holder = await checkAgent(origin, token);
  if (holder.kind !== "ours" || holder.port !== port) {
    const who = holder.kind === "otherToken" ? "a clplay with another token" : "another program";
    throw badInput(`Port ${port} is taken by ${who}. Choose another with --port, or any free one with --port 0.`);
  }
  const client = await Client.connect(new WebSocket(socketUrl(origin, token)));
  return { port, isOurs: false, ...(await client.call("open", request)) };
}

async function startOrHandOver(request: OpenRequest, wanted: number, token: string) {
  const agent = {
    ...createEngine(new DeviceCatalog("every device")),
    openings: new Openings(),
    pairing: new PairingCodes(),
  };
  const id = agent.openings.add(request, (error) => complain(error.message));
  const devPort = Number(process.env.CLPLAY_DEV_PORT);
  const page = devPort ? (await import("../../server/dev-page.ts")).devPage(devPort) : builtPage();
  try {
    const port = await startServer(agent, page, token, wanted);
    // The drivers start while the browser does, but leave the cores to the first requests for a moment.
    setTimeout(() => agent.catalog.ask(), 200);
    return { port, isOurs: true, id, code: agent.pairing.issue() };
  } catch (error) {
    if (isPortTaken(error)) return handOver(request, wanted, token);
    throw badInput(`Cannot listen on port ${wanted}: ${messageOf(error)}`);
  }
}

async function openBrowser(address: string) {
  const { default: open } = await import("open");
  const opener = await open(address);
  opener.on("error", () => {});
}

export async function serve(input: string | undefined, flags: ServeFlags): Promise<number | undefined> {
  const request = await requestOf(input, flags);
  const token = userToken();
  const { port, isOurs, id, code } = await startOrHandOver(request, flags.port ?? DEFAULT_PORT, token);
  const url = `http://localhost:${port}/#token=${encodeURIComponent(token)}`;
  if (flags.json) printJson({ url, port });
  else print(`clplay is ${isOurs ? "" : "already "}running at ${url}`);
  removeAbandonedFolders().catch(() => {});
  if (flags.open) {
    const address = `http://localhost:${port}/#code=${code}${id ? `&open=${id}` : ""}`;
    await openBrowser(address).catch(() => complain("could not open a browser. Open the address above yourself."));
  }
  return isOurs ? undefined : EXIT.done;
}
