import { realpathSync } from "node:fs";
import koffi from "koffi";

const libc = koffi.load(process.platform === "win32" ? "ucrtbase.dll" : null);
const fflush = libc.func("int fflush(void *stream)");

/** A driver's `printf` can wait in the C library's buffer when the output is a pipe. */
export function flushNativeOutput(): void {
  fflush(null);
}

/**
 * Loads a vendor's library and returns where it really lies. The ICD loader leaves out a library that will not load
 * without a word; this throws the linker's reason.
 */
export function loadVendorLibrary(name: string): string {
  const library = koffi.load(name, { lazy: true });
  const where = new BigUint64Array(4);
  libc.func("int dladdr(void *address, void *info)")(library.symbol("clGetExtensionFunctionAddress"), where);
  vendorLibraries.push(library);
  return realpathSync(koffi.decode.string(where[0]));
}

/** koffi unloads a library that nothing refers to. */
const vendorLibraries: unknown[] = [];
