/** The length of the longest list, its closing note included. */
export const MAX_DIAGNOSTICS = 1000;

const MAX_MESSAGE_LENGTH = 2000;

export const clip = (message: string) =>
  message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}…` : message;
