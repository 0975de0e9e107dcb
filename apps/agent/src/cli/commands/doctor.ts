import { availableMeans, describeConfinement } from "@clplay/engine/confinement/confine";
import { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { describeCodeTools } from "@clplay/engine/machine-code/tools";
import { optionalTools } from "@clplay/engine/tools";
import { type Tool, usableAmong } from "@clplay/protocol";
import { version } from "../../installation.ts";
import type { JsonFlags } from "../flags.ts";
import { EXIT, print, printJson, styled } from "../terminal.ts";

function printTools(heading: string, tools: Tool[]): void {
  print("\n", styled("bold", heading));
  for (const { name, purpose, path, fix } of tools) {
    print(
      "  ",
      path ? styled("green", "ok") : styled("yellow", "missing"),
      `  ${name}, for ${purpose}${path ? ` (${path})` : `\n      ${fix}`}`,
    );
  }
}

/** Fails only where no device works: a broken driver beside a working one is reported, and no more. */
export async function doctor(flags: JsonFlags): Promise<number> {
  const { devices, problems } = await new DeviceCatalog("every device").list();
  const tools = optionalTools();
  const codeTools = describeCodeTools();
  const confinement = availableMeans();
  const status = usableAmong(devices).length > 0 ? EXIT.done : EXIT.failed;
  if (flags.json) {
    printJson({ version, devices, problems, tools, codeTools, confinement });
    return status;
  }
  print(`clplay ${version}, Node ${process.versions.node}, ${process.platform} ${process.arch}`);
  print("\n", styled("bold", "Devices"));
  for (const { name, platform, type, driver, driverVersion, unusable } of devices)
    print(
      "  ",
      unusable ? styled("red", "broken") : styled("green", "ok"),
      `  ${name} (${type}; ${platform} ${driverVersion}; ${driver})`,
    );
  if (devices.length === 0) print("  ", styled("red", "none"));
  if (problems.length > 0) print("\n", styled("bold", "Drivers"));
  for (const { driver, message, fix, mended } of problems)
    print("  ", styled(mended ? "green" : "yellow", driver), `: ${message}\n      ${fix}`);
  printTools("Optional tools", tools);
  printTools("Tools for machine code", codeTools);
  print("\n", styled("bold", "Links"), `\n  ${describeConfinement(confinement)}`);
  return status;
}
