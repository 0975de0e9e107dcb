import { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { isOclgrind } from "@clplay/engine/drivers/discover";
import { Command, Option } from "commander";
import { version } from "../installation.ts";
import {
  amount,
  byteCount,
  count,
  launchRange,
  port,
  positive,
  refused,
  repeated,
  withDevice,
  withJson,
  withLaunch,
  withProgram,
  withRun,
  withSource,
  withTolerance,
} from "./flags.ts";

/** Starts the real drivers before the command's own code loads, so that the two waits overlap. */
function startDrivers(): DeviceCatalog {
  const catalog = new DeviceCatalog();
  catalog.ask((driver) => !isOclgrind(driver));
  return catalog;
}

export function createCommands(exit: (status: number) => void): Command {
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
    // `clplay --json devices` means what `clplay devices --json` does.
    .hook("preSubcommand", (root, command) => void command.setOptionValue("json", root.opts().json))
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

  withDevice(program.command("info"))
    .description("show every capability of a device and its platform")
    .argument("[filter...]", "show only the properties that have all these words")
    .action(withDrivers(async () => (await import("./commands/info.ts")).info));

  withJson(program.command("doctor"))
    .description("say what is installed, what is broken and how to mend it")
    .action(lazily(async () => (await import("./commands/doctor.ts")).doctor));

  withProgram(program.command("build"))
    .description("build sources, documents, folders or binaries")
    .argument("<input...>")
    .option("-o, --output <path>", "save the binary: a file, a .h file for a C header, or a folder")
    .option("--log", "print the driver's log as it is")
    .option("--watch", "build again when a file or a header changes")
    .action(withDrivers(async () => (await import("./commands/build.ts")).build));

  withLaunch(withProgram(program.command("asm")))
    .description("show the machine code of a source or a binary, beside its lines")
    .argument("[input]")
    .option("--target <name>", "compile with no device: gfx1030, sm_90, dg2, spirv, llvm and others", repeated)
    .option("--targets", "list the targets, and what to install for them")
    .option("--language <name>", "show only this one, such as ptx, sass, llvm or assembly")
    .option("--directives", "also show directives and comments")
    .option("--against <input>", "show what has changed since this other source or binary")
    .option("-o, --output <path>", "save the binary of a --target, as build does")
    .action(lazily(async () => (await import("./commands/asm.ts")).asm));

  withTolerance(withRun(program.command("run")), "several devices' results", "the first device's")
    .description("run, time and check a source, a document or a link")
    .argument("<input>")
    .option("--binary <path>", "run this binary, or the device's own from a folder or a prefix")
    .option("--check", "also look for data races, uninitialised reads, barrier divergence and more")
    .option("--no-watch", "do not hold the kernels' accesses against their bounds")
    .action(withDrivers(async () => (await import("./commands/run.ts")).run));

  withRun(program.command("profile"))
    .description("count what each line does, and say what bounds a kernel")
    .argument("<input>")
    .option("--remeasure", "measure the device's peaks again")
    .addOption(refused("--binary <path>", "A profile counts in the source, and a binary cannot be looked into."))
    .addOption(refused("--check", "A profile makes no Check. Use clplay run --check."))
    .addOption(refused("--no-watch", "A profile counts by watching. For times alone, use clplay run --no-watch."))
    .action(withDrivers(async () => (await import("./commands/profile.ts")).profileCommand));
  withLaunch(withProgram(program.command("trace")))
    .description("show one work-item's values beside the source")
    .argument("<input>")
    .option("--item <id>", "the work-item's global id, such as 17 or 3,4 (default: the first)")
    .option("--element <name[index]>", "in its place, the last to write an element, such as out[17] or image[3,4]")
    .option("--launch <number>", "the launch, counting from 1", positive)
    .option("--step <index>", "the step, counting from 0", count)
    .option("--line <[file:]line>", "keep only the steps of this line")
    .option("--iterations <first-last>", "with --line, keep these iterations of its loop, counting from 1")
    .option("--steps", "list every step, in place of one iteration of each loop")
    .action(withDrivers(async () => (await import("./commands/trace.ts")).trace));

  withTolerance(withLaunch(withProgram(program.command("tune"))), "outputs without an expect", "the start's")
    .description("find the fastest right defines and local size")
    .argument("<input>")
    .option("--no-watch", "do not watch the winner's bounds and races")
    .option("--budget <count>", "try at most this many configurations (default: 100)", count)
    .option("-o, --output <file>", "save all trials as .csv or .json")
    .option("--apply", "write the winner's defines and local size into the document")
    .option("--header <file>", "write the winner as a header of defines")
    .action(withDrivers(async () => (await import("./commands/tune.ts")).tune));

  withTolerance(withLaunch(withProgram(program.command("compare"))), "outputs", "the first variant's")
    .description("run variants on the same inputs, check them against the first and time them")
    .argument(
      "<variant...>",
      "FILE[:KERNEL][:NAME=VALUE][:global=SIZES][:local=SIZES]; one file alone, for its kernels",
    )
    .option("--vary <name=values>", "make a variant for each of a define's values, such as TILE=8,16,32", repeated)
    .option("--scratch <buffer>", "a buffer that is no output, and may differ", repeated)
    .option("--no-watch", "do not hold the kernels' accesses against their bounds")
    .action(withDrivers(async () => (await import("./commands/compare.ts")).compare));

  withTolerance(withProgram(program.command("test")), "recorded outputs and several devices' results", "the first")
    .description("run documents and their cases as a test suite")
    .argument("<path...>", "documents, or folders of them")
    .option("--filter <text>", "only the tests that have this in their file's or their case's name", repeated)
    .option("--check", "also look for data races, uninitialised reads, barrier divergence and more")
    .option("--no-watch", "do not hold the kernels' accesses against their bounds")
    .option("--junit <file>", "write the results as JUnit XML")
    .option("--record", "keep the outputs of tests that have no expectation as their expectation")
    .option("--baseline <file>", "keep times in this file, and fail a test that has become slower")
    .option("--threshold <percent>", "how much slower a test may become (default: 20)", amount)
    .option("--update-baseline", "replace the baseline's times")
    .option("--jobs <count>", "how many tests to run at a time (default: one for each core, up to 6)", positive)
    .action(withDrivers(async () => (await import("./commands/test.ts")).test));

  withLaunch(withProgram(program.command("export")))
    .description("write a host program that does the same run")
    .argument("<input>")
    .addOption(
      new Option("--to <language>", "the language (default: python for a .py file, else c, which is C++ too)").choices([
        "c",
        "python",
      ]),
    )
    .option("--no-watch", "run no kernel, and so leave proposed arguments unfitted")
    .option("-o, --output <file>", "where to write it, with large data beside it (default: standard output)")
    .action(withDrivers(async () => (await import("./commands/export.ts")).exportCommand));

  withProgram(program.command("lsp"))
    .description("be an editor's language server, on standard input and output")
    // Many editors add these.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .action(lazily(async () => (await import("./commands/lsp.ts")).lsp));

  withJson(program.command("capture"))
    .description("run an application, and save its launches as documents")
    .argument("<command...>", "the application with its arguments, after --")
    .requiredOption("-o, --output <folder>", "where to write the documents")
    .option("--kernel <name>", "capture only this kernel; it may be given several times", repeated)
    .option("--launches <range>", "which of each kernel's launches: 3, 3-5, 3- or all (default: 1)", launchRange)
    .option("--limit <size>", "write at most this much, such as 500M or 20G (default: 4G)", byteCount)
    .passThroughOptions()
    .action(lazily(async () => (await import("./commands/capture.ts")).capture));

  withJson(program.command("import"))
    .description("turn C# kernels into .cl files")
    .argument("<folder>")
    .requiredOption("-o, --output <folder>", "where to write them")
    .action(lazily(async () => (await import("./commands/import.ts")).importKernels));

  withSource(withJson(program.command("share")))
    .description("print a link that holds a source or a document")
    .argument("<input>")
    .option("--port <port>", "the port in the link (default: 4680)", port)
    .action(lazily(async () => (await import("./commands/share.ts")).share));

  return program;
}
