import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { documentOf } from "@clplay/protocol";
import { darktable } from "../inputs.ts";
import type { Stage } from "../stage.ts";

/** Checks each of darktable's kernels with proposed arguments, on the device alone, and counts what comes of it. */
export async function darktableTrial(stage: Stage): Promise<void> {
  stage.env.CLPLAY_OCLGRIND = "";
  const { client, device } = await stage.agent();
  const { files, options } = darktable();
  const counts = new Map<string, number>();
  for (const file of files) {
    const source = { ...documentOf(basename(file), readFileSync(file, "utf8")), options };
    for (const { name } of (await client.call("build", { device, document: source })).kernels) {
      const document = { ...source, launches: [{ kernel: name }] };
      const { checks, verdict, diagnostics } = await client.call("run", { device, document, check: true, values: 0 });
      const skipped = checks.find(({ outcome }) => outcome === "skipped");
      const failed = checks.flatMap((check) =>
        check.outcome === "failed" && check.name !== "guards" ? check.name : [],
      );
      const outcome =
        failed.length > 0 ? `found ${failed.join(", ")}` : skipped ? `skipped. ${skipped.reason}` : verdict;
      counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
      const [first] = diagnostics.filter(({ severity }) => severity === "error");
      if (outcome !== "passed")
        console.log(
          `${basename(file)} ${name}: ${outcome}${first ? `; ${first.file}:${first.line}: ${first.message}` : ""}`,
        );
    }
  }
  console.log(Object.fromEntries(counts));
}
