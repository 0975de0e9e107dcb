export { type KeptBuffers, Session } from "./session.ts";
