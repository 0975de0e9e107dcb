import { closeSync, fstatSync, openSync } from "node:fs";
import { setProcessOption, systemCall } from "./system.ts";

// The C library has no wrappers for these calls.
const [CREATE_RULESET, ADD_RULE, RESTRICT_SELF] = [444, 445, 446];
const createRuleset = systemCall("long syscall(long number, void *rights, long size, long flags)");
const addRule = systemCall("long syscall(long number, long ruleset, long kind, void *rule, long flags)");
const restrictSelf = systemCall("long syscall(long number, long ruleset, long flags)");

const ASK_FOR_VERSION = 1;
const PATH_BENEATH = 1;
const PR_SET_NO_NEW_PRIVS = 38;
const O_PATH = 0o10000000;

const [EXECUTE, WRITE_FILE, READ_FILE, READ_FOLDER, TRUNCATE] = [1n, 2n, 4n, 8n, 1n << 14n];
const READ = EXECUTE | READ_FILE | READ_FOLDER;
/** A rule for a file may have no others. */
const FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;

/** Binds the calling thread, and any program that it starts or becomes. */
export function restrictTo(readable: string[], writable: string[]): void {
  const version = createRuleset(CREATE_RULESET, null, 0, ASK_FOR_VERSION);
  // The first version refuses to move a file to another folder, which PoCL does.
  if (version < 2) throw new Error("Landlock needs Linux 5.19 or later.");
  const all = (TRUNCATE - 1n) | (version > 2 ? TRUNCATE : 0n);
  const ruleset = createRuleset(CREATE_RULESET, BigUint64Array.of(all), 8, 0);
  function allow(path: string, rights: bigint) {
    const file = openSync(path, O_PATH);
    const rule = BigUint64Array.of(fstatSync(file).isDirectory() ? rights : rights & FILE_RIGHTS, 0n);
    new Int32Array(rule.buffer)[2] = file;
    addRule(ADD_RULE, ruleset, PATH_BENEATH, rule, 0);
    closeSync(file);
  }
  for (const path of readable) allow(path, READ);
  for (const path of writable) allow(path, all);
  setProcessOption(PR_SET_NO_NEW_PRIVS, 1);
  restrictSelf(RESTRICT_SELF, ruleset, 0);
  closeSync(ruleset);
}
