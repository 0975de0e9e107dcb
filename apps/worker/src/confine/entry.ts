// Gives up the user's files, then becomes the command in its arguments. Landlock binds only the thread that asks for it,
// and Node has several. Only that thread outlives the change of program, so all of the command's threads are bound.
import { existsSync, readFileSync } from "node:fs";
import type { Policy } from "@clplay/jobs/confinement";
import { restrictTo } from "./landlock.ts";
import { hideAllBut } from "./namespace.ts";
import { systemCall } from "./system.ts";

const execve = systemCall("int execve(const char *path, const char **args, const char **environment)");
const fcntl = systemCall("int fcntl(int file, int command, long value)");
const F_SETFD = 2;

const [json = "", ...command] = process.argv.slice(2);
const policy: Policy = JSON.parse(json);
// Node has taken the variables of a worker's channel out of `process.env`, and set all it inherited to close.
const environment = readFileSync("/proc/self/environ", "utf8").split("\0").filter(Boolean);
for (const file of process.channel ? [0, 1, 2, 3] : [0, 1, 2]) fcntl(file, F_SETFD, 0);

const [readable = [], writable = []] = [policy.readable, policy.writable].map((paths) => paths.filter(existsSync));
if (policy.namespace) hideAllBut([...readable, ...writable]);
if (policy.landlock) restrictTo(readable, writable);
execve(command[0], [...command, null], [...environment, null]);
