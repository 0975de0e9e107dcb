import { once } from "node:events";
import { createServer } from "node:net";
import { badInput } from "@clplay/protocol/errors";

/** What the library in the application has seen: OpenCL's own answers, as `native/report.c` sends them. */
export class Report {
  private readonly fields = new Map<string, Buffer>();

  constructor(bytes: Buffer) {
    for (let at = 0, end = bytes.indexOf("\n"); end >= 0; end = bytes.indexOf("\n", at)) {
      const [name, index, size] = bytes.toString("latin1", at, end).split(" ");
      at = end + 1 + Number(size);
      if (!(at <= bytes.length)) break;
      this.fields.set(`${name} ${index}`, bytes.subarray(end + 1, at));
    }
  }

  bytes = (name: string, index = 0) => this.fields.get(`${name} ${index}`);

  /** Up to its NUL, as C reads it. */
  textBytes(name: string, index = 0): Buffer | undefined {
    const bytes = this.bytes(name, index);
    return bytes?.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes;
  }

  text = (name: string, index = 0) => this.textBytes(name, index)?.toString();

  /** A handle or a size. 0 where it is missing. */
  word(name: string, index = 0): bigint {
    const bytes = this.bytes(name, index) ?? Buffer.alloc(8);
    return bytes.length === 8 ? bytes.readBigUInt64LE() : BigInt(bytes.readIntLE(0, bytes.length));
  }

  number = (name: string, index = 0) => Number(this.word(name, index));

  list(name: string, width: 4 | 8, index = 0): number[] | undefined {
    const bytes = this.bytes(name, index);
    const at = (place: number) => Number(width === 4 ? bytes?.readUInt32LE(place) : bytes?.readBigUInt64LE(place));
    return bytes && Array.from({ length: bytes.length / width }, (_, item) => at(item * width));
  }

  indices = (name: string) =>
    [...this.fields.keys()].flatMap((key) => (key.startsWith(`${name} `) ? Number(key.slice(name.length)) : []));

  /** A handle means something only in its own process. */
  object = (name: string, index = 0) => `${this.number("process")} ${this.word(name, index)}`;

  get device() {
    const [platform, name] = ["platformName", "deviceName"].map((field) => this.text(field)?.trim());
    return { platform, name };
  }
}

export type Answer = (number | bigint)[];

const LONGEST_SOCKET_PATH = 107;

/** The application waits for each answer, and goes on without capturing where there is none. */
export async function listenForReports(path: string, answer: (report: Report) => Answer | undefined) {
  if (Buffer.byteLength(path) > LONGEST_SOCKET_PATH)
    throw badInput("The temporary folder's path is too long for a socket. Set TMPDIR to a shorter one.");
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks: Buffer[] = [];
    socket.on("data", (chunk) => chunks.push(chunk));
    socket.on("error", () => {});
    socket.on("end", () => {
      const numbers = server.listening ? answer(new Report(Buffer.concat(chunks))) : [];
      socket.end(Buffer.from(BigUint64Array.from(numbers ?? [], BigInt).buffer));
    });
  });
  await once(server.listen(path), "listening");
  return server;
}
