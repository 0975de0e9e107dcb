import { newSecret } from "./token.ts";

const LIFETIME_MS = 60_000;

/** Other users can read a browser's command line, so the browser is given one of these codes and not the token. */
export class PairingCodes {
  private readonly codes = new Set<string>();

  issue(): string {
    const code = newSecret();
    this.codes.add(code);
    setTimeout(() => this.codes.delete(code), LIFETIME_MS).unref();
    return code;
  }

  /** True once for each code. */
  redeem(code: string): boolean {
    return this.codes.delete(code);
  }
}
