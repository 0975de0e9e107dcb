import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { procFile } from "./builds.ts";

const SOURCE = fileURLToPath(new URL("fake-driver.c", import.meta.url));

export const compileLibrary = (sandbox, output, ...args) =>
  execFileSync("gcc", ["-shared", "-fPIC", "-o", output, ...args], { cwd: sandbox.cwd });

/** Compiles a driver and registers it in a vendors folder. */
export function installDriver(sandbox, vendors, name, ...args) {
  compileLibrary(sandbox, `lib${name}.so`, SOURCE, `-DNAME="${name}"`, ...args);
  sandbox.write({ [`${vendors}/${name}.icd`]: `${sandbox.path(`lib${name}.so`)}\n` });
}

/** A libstdc++.so.6 with one more version than Node's: it declares the versions, and a renamed copy has the code. */
export function installNewerLibstdcxx(sandbox, folder) {
  const system = readFileSync(/\/\S*libstdc\+\+\S*/.exec(procFile("self", "maps"))[0], "latin1");
  const versions = [...new Set(system.match(/(?<=\0)(GLIBCXX|CXXABI)_[\d.]+(?=\0)/g))];
  sandbox.write({
    [`${folder}/libstdc++.so.X`]: Buffer.from(system.replace("\0libstdc++.so.6\0", "\0libstdc++.so.X\0"), "latin1"),
    "versions.map": `${versions.map((version) => `${version} {};`).join("\n")} GLIBCXX_9.9 { needed; };`,
    "needed.c": "void needed(void) {}",
  });
  const linking = `-Wl,-soname,libstdc++.so.6,--version-script,versions.map,-rpath,${sandbox.path(folder)},--no-as-needed`;
  compileLibrary(sandbox, `${folder}/libstdc++.so.6`, "needed.c", linking, `${folder}/libstdc++.so.X`);
}
