export const errorCodes = {
  parse: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  internal: -32603,
  cancelled: -32800,
  stale: -32801,
  failed: -32000,
  notFound: -32001,
  limit: -32002,
  conflict: -32003,
  disconnected: -32004,
} as const;

export type ErrorKind = keyof typeof errorCodes;

/** An error whose message is written for the user, and whose kind survives the socket and the worker channel. */
export class ClplayError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }

  static fromCode(code: number, message: string): ClplayError {
    const kinds = Object.keys(errorCodes) as ErrorKind[];
    return new ClplayError(kinds.find((kind) => errorCodes[kind] === code) ?? "internal", message);
  }
}

export const badInput = (message: string) => new ClplayError("invalidParams", message);

export const isErrorOf = (error: unknown, ...kinds: ErrorKind[]): error is ClplayError =>
  error instanceof ClplayError && kinds.includes(error.kind);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const toWireError = (error: unknown) => ({
  code: errorCodes[error instanceof ClplayError ? error.kind : "internal"],
  message: messageOf(error),
});
