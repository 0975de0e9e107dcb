import { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { isOclgrind } from "@clplay/engine/drivers/discover";
import { readSettings } from "@clplay/engine/editor/settings";
import { createEngine } from "@clplay/engine/engine";
import { badInput } from "@clplay/protocol";
import { parseDefine } from "@clplay/source/options";
import { startLanguageServer } from "../../lsp/server.ts";
import type { ProgramFlags } from "../flags.ts";
import { selectDevices } from "../select-devices.ts";

export async function lsp(flags: ProgramFlags): Promise<undefined> {
  const { device = [], options = "", define = [], include = [], prelude = [], timeout = null, trust = false } = flags;
  if (device.length > 1) throw badInput("The language server takes one device.");
  const defines = Object.fromEntries(define.map(parseDefine));
  // No driver starts until a kernel is opened.
  const catalog = new DeviceCatalog();
  startLanguageServer(createEngine(catalog), {
    defaults: readSettings(
      { device: device[0] ?? "", options, defines, include, prelude, timeoutSeconds: timeout },
      {},
    ),
    trustsAll: trust,
    async chooseDevice(setting, hint) {
      // The choice lasts, so it waits for a slow driver, which a command goes on without.
      await Promise.all(catalog.ask((driver) => !isOclgrind(driver) || (setting ?? hint) !== undefined));
      return (await selectDevices(catalog, setting ? [setting] : undefined, hint))[0];
    },
  });
}
