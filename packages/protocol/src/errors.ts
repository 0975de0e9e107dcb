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

/**
 * What a caller may act on beyond the kind: `missingTool` will not mend itself, `kernelFault` may be a bad access, and
 * `temporaryFolder` is the fault of neither the kernel nor the driver. A run that is `tooLargeToWatch` fits a simulator
 * that watches for less. A save that its `encoding` stopped would succeed as UTF-8.
 */
export const errorReasons = ["missingTool", "kernelFault", "temporaryFolder", "tooLargeToWatch", "encoding"] as const;
export type ErrorReason = (typeof errorReasons)[number];

export interface WireError {
  code: number;
  message: string;
  data?: { reason?: string };
}

/** An error whose message is written for the user, and whose kind and reason survive the socket and the worker channel. */
export class ClplayError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly reason?: ErrorReason,
  ) {
    super(message);
  }

  static fromWire({ code, message, data }: WireError): ClplayError {
    const kinds = Object.keys(errorCodes) as ErrorKind[];
    const reason = errorReasons.find((known) => known === data?.reason);
    return new ClplayError(kinds.find((kind) => errorCodes[kind] === code) ?? "internal", message, reason);
  }
}

export const badInput = (message: string) => new ClplayError("invalidParams", message);

export const isErrorOf = (error: unknown, ...kinds: ErrorKind[]): error is ClplayError =>
  error instanceof ClplayError && kinds.includes(error.kind);

export const reasonOf = (error: unknown) => (error instanceof ClplayError ? error.reason : undefined);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const toWireError = (error: unknown): WireError => ({
  code: errorCodes[error instanceof ClplayError ? error.kind : "internal"],
  message: messageOf(error),
  ...(reasonOf(error) && { data: { reason: reasonOf(error) } }),
});
