import { fromInput, inPage, STATUS, statusIs } from "../browser.ts";
import { fresh, smallKernel } from "../inputs.ts";
import { report } from "../report.ts";
import type { Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";
import { twoBuffers } from "./runs.ts";

const through = "page";

export async function page(stage: Stage): Promise<void> {
  for (const [size, count] of [
    ["1,024", 1024],
    ["16 million", 2 ** 24],
  ] as const) {
    const source = smallKernel();
    const bare = stage.bare();
    await inPage(stage, [stage.write("page.json", twoBuffers(source, count))], async (tab) => {
      const click = (name: string) => () => tab.getByRole("button", { name, exact: true }).click();
      const running = [
        () => fromInput(tab, { selector: ".values tbody tr:nth-child(2) td", text: "1" }, click("Run")),
        () => bare("run", { source, count, repeats: 10 }),
      ] as const;
      await inTurns(1, ...running);
      const [ran, bareRan] = await inTurns(7, ...running);
      report({ what: `Run again to numbers, ${size} elements`, through, ours: ran, baseline: ["bare calls", bareRan] });
      if (count > 1024) {
        const table = tab.getByRole("region", { name: "Table of out" });
        const toEnd = async () => {
          await table.press("Home");
          return fromInput(tab, { selector: ".values tbody tr:last-child td", text: "1677" }, () => table.press("End"));
        };
        report({ what: "Scroll to the end of 16 million", through, ours: (await inTurns(7, toEnd))[0] });
        return;
      }

      const afterEdit = (measure: () => Promise<number>) => async () => {
        await tab.getByRole("textbox", { name: "Build options" }).fill(`-DEDIT=${fresh()}`);
        await statusIs(tab, "SUCCESS");
        return measure();
      };
      const thenClose = (name: string, measure: () => Promise<number>) => () => measure().finally(click(name));
      const [binary, bareBinary, shared, described] = await inTurns(
        7,
        afterEdit(() => fromInput(tab, { selector: STATUS, text: "binary" }, click("Build"))),
        () => bare("binary", { source: smallKernel() }),
        afterEdit(thenClose("Dismiss", () => fromInput(tab, { selector: ".notice", text: "link" }, click("Share")))),
        thenClose("Close", () => fromInput(tab, { selector: ".report", text: "CL_DEVICE" }, click("All capabilities"))),
      );
      report({ what: "Binary, small", through, ours: binary, baseline: ["bare calls", bareBinary] });
      report({ what: "Share, small", through, ours: shared });
      report({
        what: "Capability report",
        through,
        ours: described,
        baseline: ["`clinfo`", await stage.time("clinfo")],
      });
      const [reloaded] = await inTurns(5, () => timed(() => tab.reload().then(() => statusIs(tab, "SUCCESS"))));
      report({ what: "Reload, to devices and verdict", through, ours: reloaded });
    });
    stage.stopAll();
  }
}
