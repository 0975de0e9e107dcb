import { documentOf, encodeLink } from "@clplay/protocol";
import { expectNothingSerious } from "./support/axe.ts";
import { expect, test } from "./support/fixtures.ts";
import { GOOD } from "./support/kernels.ts";

test("finds a project's faulty file and its C# kernels, on a desk and on a phone", async ({ playground, sandbox }) => {
  const { page } = playground;
  const run = (value) => `public void Run(int[] o) { o[get_global_id(0)] = ${value}; }`;
  const numbers = [...Array(10).keys()].map((at) => at + 2);
  sandbox.write({
    "project/Abstract.cs": `abstract class Base { ${run(1)} }`,
    "project/Heir.cs": "class Heir : Base {}",
    "project/Two.cs": `namespace N { class Right { ${run(20)} } class Left { ${run(30)} } }`,
    "project/Wrong.cs": `class Wrong { ${run("new object()")} }`,
    ...Object.fromEntries(numbers.map((at) => [`project/Kernel${at}.cs`, `class Kernel${at} { ${run(at)} }`])),
  });
  await playground.drop(sandbox.path("project"));
  const picker = playground.select("Kernel");
  const numbered = numbers.map((at) => `Kernel${at}`);
  await expect(picker.getByRole("option")).toHaveText(["Heir", ...numbered, "Left", "Right", "Wrong"]);
  await expect(picker).toHaveValue("Heir");
  expect((await picker.boundingBox()).width).toBeGreaterThan(70);
  await picker.selectOption("Left");
  await playground.button("Run").click();
  await playground.expectValues("o", [30, 30]);
  await playground.tab("Preprocessed").click();
  await expect(page.getByText("Two.cs is C#")).toBeVisible();

  const list = page.getByRole("navigation", { name: "All files" });
  await expect(list.locator("label")).toContainText(["Abstract", "Heir", ...numbered, "Two", "Wrong"]);
  await list.getByRole("radio", { name: "Wrong.cs" }).click();
  await expect(playground.tab("Wrong.cs")).toBeInViewport();
  await playground.menu("More for this file", "Make it the main file");
  await expect(list.getByRole("radio", { name: "Wrong.cs" })).toHaveAttribute("aria-description", "has errors");
  await playground.tab(/^Wrong/).hover();
  await page.mouse.wheel(0, -5000);
  await expect(playground.files.first()).toBeInViewport();
  await expect(page.getByRole("complementary", { name: "Platforms" }).getByText("Compute units")).toHaveCount(1);
  await expectNothingSerious(page);

  await playground.button("Add a file").click();
  await playground.enter("File name", "New.cs");
  await expect(playground.source).toBeFocused();
  await page.keyboard.type("// new");
  const session = await page.context().newCDPSession(page);
  const russianSave = { type: "rawKeyDown", modifiers: 2, key: "ы", code: "KeyS", windowsVirtualKeyCode: 83 };
  const { name, bytes } = await playground.download(() => session.send("Input.dispatchKeyEvent", russianSave));
  expect([name, String(bytes)]).toEqual(["New.cs", "// new"]);

  await page.setViewportSize({ width: 360, height: 740 });
  for (const button of ["Share", "Run", "Cancel"]) await expect(playground.button(button)).toBeInViewport({ ratio: 1 });
  await playground.button("List all files").click();
  await expect(list).toBeInViewport();
  await expectNothingSerious(page);
  await picker.selectOption("Right");
  await playground.button("Run").click();
  await expect(playground.values("o").first()).toHaveText("20");
  await expect(playground.results).toBeInViewport({ ratio: 0.9 });
});

test("goes back from links, settles a link's two values of a macro, and loses the agent", async ({ tab, sandbox }) => {
  const { page } = tab;
  const agent = await sandbox.serve();
  await tab.open(agent.url);
  const source = "#if SCALE == 2 && __OPENCL_C_VERSION__ == 300\nkernel void asTold() {}\n#endif\n";
  const scaled = { ...documentOf("scaled.cl", source), options: "-DSCALE=5", defines: { SCALE: 2, SUM: "1 + 2" } };
  const link = await encodeLink(scaled, agent.origin);
  await page.goto(link);
  await expect(tab.tab("scaled.cl")).toBeVisible();
  await tab.paste(await encodeLink(documentOf("pasted.cl", GOOD), agent.origin));
  await expect(tab.tab("pasted.cl")).toBeVisible();
  await page.goBack();
  await expect(tab.tab("scaled.cl")).toBeVisible();
  await page.goBack();
  await expect(tab.tab("square.cl")).toBeVisible();
  await expect(page).not.toHaveURL(/#/);
  await page.goForward();
  await expect(page).toHaveURL(link);

  await expect(tab.alert("-DSCALE=5 has no effect")).toBeVisible();
  await tab.button("Build").click();
  await expect(tab.status).toContainText(/SUCCESS.*asTold/);
  await tab.tab("Options").click();
  await expect(tab.select("Language version").getByRole("option").first()).toHaveText("default: CL3.0");
  await expect(page.getByRole("group", { name: "Defines and options" })).toContainText("#define SUM 1 + 2");
  await tab.button("Use 5").click();
  await expect(page.getByText("#define SCALE 5")).toBeVisible();
  await tab.options.fill("-DSCALE=7");
  await expect(tab.field("Value of define SCALE")).toHaveValue("7");
  await page.reload();
  await expect(tab.tab("scaled.cl")).toBeVisible();
  await page.goBack();
  await expect(tab.tab("square.cl")).toBeVisible();

  await tab.tab("Build").click();
  await expect(page.getByText("No errors or warnings")).toBeVisible();
  agent.child.kill("SIGKILL");
  await expect(tab.alert("The agent is gone")).toBeVisible();
  await tab.append("broken");
  await expect(page.getByText("No compiler has checked the present text")).toBeVisible();
  await page.getByRole("button", { name: /^Doctor/ }).click();
  await expect(tab.dialog).toContainText("not connected");
});
