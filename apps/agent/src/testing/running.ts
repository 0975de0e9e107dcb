import { afterAll, beforeAll, expect } from "vitest";
import { Sandbox, testDevices } from "./harness.ts";

export const documentWith = (source, rest = {}) => ({ version: 1, main: "k.cl", files: { "k.cl": source }, ...rest });

export const errorsOf = ({ diagnostics }) =>
  diagnostics.flatMap(({ severity, message }) => (severity === "error" ? [message] : [])).join("\n");

export const valuesOf = ({ buffers }) =>
  Object.fromEntries(Object.entries(buffers).map(([name, { values }]) => [name, values]));

export const range = (length, valueAt = (at) => at) => Array.from({ length }, (_, at) => valueAt(at));

export const listOf = (type, values) => ({ type, init: { kind: "values", values } });

/** One agent for a test file. Requests go to PoCL, untimed, unless their parameters say otherwise. */
export function sharedAgent(env = {}) {
  const agent = {
    sandbox: new Sandbox(),
    call: (method, document, params = {}, options = {}) =>
      agent.client.call(method, { device: agent.pocl.id, document, ...params }, options),
    run: (document, params = {}, options = {}) => agent.call("run", document, { repeats: 0, ...params }, options),
    async passing(document, params = {}, options = {}) {
      const result = await agent.run(document, params, options);
      expect([errorsOf(result), result.ok]).toEqual(["", true]);
      return result;
    },
  };
  beforeAll(async () => {
    agent.client = await (await agent.sandbox.serve([], { env })).connect();
    Object.assign(agent, await testDevices(agent.client, env.CLPLAY_OCLGRIND !== ""));
  });
  afterAll(() => agent.sandbox.dispose());
  return agent;
}
