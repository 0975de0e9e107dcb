import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import type { JsonFlags } from "../flags.ts";
import { withIndices } from "../select-devices.ts";
import { complain, EXIT, printJson, printTable } from "../terminal.ts";

export async function devices(catalog: DeviceCatalog, flags: JsonFlags): Promise<number> {
  const list = await catalog.list();
  if (flags.json) {
    printJson(list);
    return EXIT.done;
  }
  const rows = withIndices(list.devices).map(({ index, device }) => [
    index,
    device.id,
    device.type,
    device.name,
    device.platform,
  ]);
  if (rows.length > 0) printTable([["INDEX", "ID", "TYPE", "NAME", "PLATFORM"], ...rows]);
  else complain("there is no OpenCL device. `clplay doctor` says what to do.");
  for (const { driver, message, mended } of list.problems) if (!mended) complain(`${driver}: ${message}`);
  return EXIT.done;
}
