import { loadLoader, loadVendorLibrary, openDevice } from "@clplay/cl-core";
import type { DeviceAddress } from "@clplay/cl-core/driver";
import type { LoadedDriver } from "@clplay/jobs/table";
import { messageOf } from "@clplay/protocol/errors";
import { settings } from "./settings.ts";

let loaded: LoadedDriver | undefined;

function load(): LoadedDriver {
  const { library = "", isDirect } = settings;
  let failed: "loader" | "library" = isDirect ? "library" : "loader";
  try {
    loadLoader(isDirect ? library : undefined);
    failed = "library";
    return { libraryPath: library && !isDirect ? loadVendorLibrary(library) : library };
  } catch (error) {
    return { failed, reason: messageOf(error).replace(/^Failed to load shared library: /, "") };
  }
}

export function loadDriver(): LoadedDriver {
  loaded ??= load();
  return loaded;
}

export function requireDriver(): void {
  const driver = loadDriver();
  if ("failed" in driver) throw new Error(`The driver no longer loads: ${driver.reason}`);
}

export function deviceAt(address: DeviceAddress) {
  requireDriver();
  return openDevice(address);
}
