import { Command } from "commander";
import { DeviceCatalog } from "../drivers/catalog.ts";
import { isOclgrind } from "../drivers/discover.ts";
import { version } from "../installation.ts";
import { port, withJson, withProgram, withSource } from "./flags.ts";

/** Starts the real drivers before the command's own code loads, so that the two waits overlap. */
function startDrivers(): DeviceCatalog {
  const catalog = new DeviceCatalog();
  catalog.ask((driver) => !isOclgrind(driver));
  return catalog;
}

export function createProgram(exit: (status: number) => void): Command {
  /** Loads a command only when it is the one asked for. It returns its exit status, or nothing if it stays. */
  const lazily =
    <Args extends unknown[]>(load: () => Promise<(...args: Args) => Promise<number | undefined>>) =>
    async (...args: Args) => {
      const status = await (await load())(...args);
      if (status !== undefined) exit(status);
    };
  const withDrivers = <Args extends unknown[]>(
    load: () => Promise<(catalog: DeviceCatalog, ...args: Args) => Promise<number | undefined>>,
  ) =>
    lazily(async () => {
      const catalog = startDrivers();
      const command = await load();
      return (...args: Args) => command(catalog, ...args);
    });

  const program = new Command("clplay")
    .description("An OpenCL playground in the browser, on your own drivers.")
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  withSource(withJson(program))
    .argument("[input]", "a source, a folder, a document, a link, or - for standard input")
    .option("--source <text>", "open this text")
    .option("--port <port>", "the port to serve on; 0 picks a free one (default: 4680)", port)
    .option("--no-open", "do not open the browser")
    .action(lazily(async () => (await import("./commands/serve.ts")).serve));

  withJson(program.command("devices"))
    .description("list the devices")
    .action(withDrivers(async () => (await import("./commands/devices.ts")).devices));

  withProgram(program.command("build"))
    .description("build sources, documents, folders or binaries")
    .argument("<input...>")
    .option("-o, --output <path>", "save the binary: a file, a .h file for a C header, or a folder")
    .option("--log", "print the driver's log as it is")
    .option("--watch", "build again when a file or a header changes")
    .action(withDrivers(async () => (await import("./commands/build.ts")).build));

  withSource(withJson(program.command("share")))
    .description("print a link that holds a source or a document")
    .argument("<input>")
    .option("--port <port>", "the port in the link (default: 4680)", port)
    .action(lazily(async () => (await import("./commands/share.ts")).share));

  return program;
}
