import { loadLoader, loadVendorLibrary, openDevice } from "@clplay/cl-core";
import type { DeviceAddress } from "@clplay/cl-core/driver";
import type { LoadedDriver } from "@clplay/jobs/table";
import { messageOf } from "@clplay/protocol/errors";
import { settings } from "./settings.ts";

let loaded: LoadedDriver | undefined;

function load(): LoadedDriver {
  let failed: "loader" | "library" = "loader";
  try {
    loadLoader();
    failed = "library";
    return { libraryPath: settings.library ? loadVendorLibrary(settings.library) : "" };
  } catch (error) {
    return { failed, reason: messageOf(error).replace(/^Failed to load shared library: /, "") };
  }
}

export function loadDriver(): LoadedDriver {
  loaded ??= load();
  return loaded;
}

export function deviceAt(address: DeviceAddress) {
  const driver = loadDriver();
  if ("failed" in driver) throw new Error(`The driver no longer loads: ${driver.reason}`);
  return openDevice(address);
}
