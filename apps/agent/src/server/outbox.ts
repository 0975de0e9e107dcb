import { setTimeout as delay, setImmediate as yieldToOthers } from "node:timers/promises";
import { limits } from "@clplay/protocol";
import type { WebSocket } from "ws";

/** What a queued frame costs beside its content. It matters when the frames are tiny. */
const FRAME_OVERHEAD_BYTES = 1024;
const PATIENCE_MS = 500;

/** The frames that a client has yet to take. One that does not read would fill the agent's memory, and is dropped. */
export class Outbox {
  isDropped = false;
  private frames = 0;
  private allSent: Promise<void> = Promise.resolve();

  constructor(private readonly socket: WebSocket) {}

  add(write: (onSent: () => void) => void): void {
    const { socket } = this;
    this.isDropped ||= socket.bufferedAmount + this.frames * FRAME_OVERHEAD_BYTES > limits.unsentBytes;
    if (this.isDropped) socket.terminate();
    if (socket.readyState !== socket.OPEN) return;
    this.frames++;
    this.allSent = new Promise((resolve) =>
      write(() => {
        this.frames--;
        resolve();
      }),
    );
  }

  /** Gives a client that does read the time to take what has just been answered. */
  async settle(): Promise<void> {
    await yieldToOthers();
    if (this.frames > 0) await Promise.race([this.allSent, delay(PATIENCE_MS)]);
  }
}
