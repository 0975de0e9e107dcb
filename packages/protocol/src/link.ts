import { fromBase64Url, toBase64Url } from "./base64.ts";
import { withFormat } from "./document/format.ts";
import { largestFiles, refuseDataOnDisk } from "./document/large-data.ts";
import { type ClDocument, parseDocument } from "./document/schema.ts";
import { badInput, ClplayError } from "./errors.ts";
import { formatBytes, limits } from "./limits.ts";

export const DEFAULT_PORT = 4680;
const LINK_VERSION = 1;

const tooLarge = (document?: ClDocument) =>
  new ClplayError(
    "limit",
    `A link is limited to ${formatBytes(limits.linkBytes)} of content and ${limits.linkCharacters.toLocaleString("en")} characters.${document ? ` This does not fit: ${largestFiles(document)}.` : ""} Save a document instead.`,
  );

export const isLink = (text: string) => /^https?:\/\/[^\s#]*#s=\S*$/.test(text.trim());

export async function encodeLink(document: ClDocument, origin: string): Promise<string> {
  refuseDataOnDisk(document, "link");
  const content = new Blob([JSON.stringify(withFormat(document))]);
  if (content.size > limits.linkBytes) throw tooLarge(document);
  const packed = await new Response(content.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const link = `${origin}/#s=${LINK_VERSION}.${toBase64Url(new Uint8Array(packed))}`;
  if (link.length > limits.linkCharacters) throw tooLarge(document);
  return link;
}

/** Feeds the decompressor in small pieces, so that a bomb is stopped long before it has unpacked. */
async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  let fed = 0;
  const pieces = new ReadableStream({
    pull(controller) {
      if (fed >= packed.length) return controller.close();
      controller.enqueue(packed.subarray(fed, fed + 4096));
      fed += 4096;
    },
  });
  const reader = pieces.pipeThrough<Uint8Array<ArrayBuffer>>(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > limits.linkBytes) {
      await reader.cancel();
      throw tooLarge();
    }
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

export async function decodeLink(link: string): Promise<ClDocument> {
  if (link.length > limits.linkCharacters) throw tooLarge();
  const damaged = badInput("The link is damaged or cut short. Ask for it again, and copy all of it.");
  const [, version, payload] = /#s=(\d+)\.([^#]+)$/.exec(link.trim()) ?? [];
  if (!version || !payload) throw damaged;
  if (Number(version) !== LINK_VERSION) {
    throw badInput(
      `The link has format ${version}, and this clplay reads format ${LINK_VERSION}. Update clplay to open it.`,
    );
  }
  let text: string;
  try {
    text = await inflate(fromBase64Url(payload));
  } catch (error) {
    throw error instanceof ClplayError ? error : damaged;
  }
  return parseDocument(text, "The link's document");
}
