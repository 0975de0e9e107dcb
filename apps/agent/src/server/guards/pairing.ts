import { randomUUID } from "node:crypto";
import { limits } from "@clplay/protocol/limits";

/** Other users can read a browser's command line, so the browser is given one of these codes and not the token. */
export class PairingCodes {
  private readonly codes = new Set<string>();

  issue(): string {
    const code = randomUUID();
    this.codes.add(code);
    setTimeout(() => this.codes.delete(code), limits.pairingSeconds * 1000).unref();
    return code;
  }

  /** True once for each code. */
  redeem(code: string): boolean {
    return this.codes.delete(code);
  }
}
