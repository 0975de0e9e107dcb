// `bare PLATFORM` takes tasks from its parent. `bare PLATFORM FILE [COUNT]` builds the file, runs it if given a count, and ends.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Tasks, tasksOn } from "./tasks.ts";

const [platform = "", file, count] = process.argv.slice(2);
const tasks = tasksOn(platform);

if (file === undefined) {
  process.on("message", ({ name, params }: { name: keyof Tasks; params: never }) =>
    process.send?.({ result: tasks[name](params) }),
  );
} else {
  const source = readFileSync(file, "utf8");
  if (count) tasks.run({ source, count: Number(count), repeats: 10 });
  else if (tasks.build({ source, options: `-I ${dirname(file)}` }).status !== 0) process.exit(1);
  process.exit(0);
}
