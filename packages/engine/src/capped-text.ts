import { formatBytes } from "@clplay/protocol/limits";

/** Collects and passes on text up to a limit, then says once that the rest is cut off. */
export class CappedText {
  text = "";
  private isFull = false;

  constructor(
    private readonly subject: string,
    private readonly limit: number,
    private readonly listener?: (event: { text: string }) => void,
  ) {}

  readonly add = (more: string): void => {
    if (this.isFull || more === "") return;
    const room = this.limit - this.text.length;
    this.isFull = more.length > room;
    const text = this.isFull
      ? `${more.slice(0, room)}\n[${this.subject} is cut off at its limit of ${formatBytes(this.limit)}.]\n`
      : more;
    this.text += text;
    this.listener?.({ text });
  };
}
