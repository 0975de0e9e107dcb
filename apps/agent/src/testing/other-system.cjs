// Given to Node with --require, it makes that one process take Linux for another system. Its children see the real one.
const platform = process.env.PRETENDED_PLATFORM;
delete process.env.NODE_OPTIONS;
Object.defineProperty(process, "platform", { value: platform });
if (platform === "win32") {
  process.env.TEMP = process.env.TMPDIR ?? "/tmp";
  const [os, Module] = [require("node:os"), require("node:module")];
  const { SIGPIPE: _, ...signals } = os.constants.signals;
  const load = Module._load;
  Module._load = (name, ...rest) =>
    name === "node:os" ? { ...os, constants: { ...os.constants, signals } } : load(name, ...rest);
}
