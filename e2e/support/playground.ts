import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";

/** The page as a user sees it. */
export class Playground {
  constructor(readonly page: Page) {}

  get device() {
    return this.page.getByRole("combobox", { name: "Device" });
  }
  get source() {
    return this.page.getByRole("textbox", { name: "Source" });
  }
  get options() {
    return this.page.getByRole("textbox", { name: "Build options" });
  }
  get status() {
    return this.page.getByRole("status", { name: "Build status" });
  }
  get log() {
    return this.page.getByRole("log", { name: "Build log" });
  }
  get problems() {
    return this.page.getByRole("list", { name: "Problems" });
  }
  get results() {
    return this.page.getByRole("region", { name: "Results" });
  }
  get text() {
    return this.page.getByRole("region", { name: "Editor" }).locator(".view-lines").first();
  }
  get files() {
    return this.page.getByRole("tablist", { name: "Files" }).getByRole("tab");
  }
  /** The two texts that a dialog compares. */
  get sides() {
    return this.dialog.locator(".lines-content > .view-lines");
  }
  get errorMarkers() {
    return this.page.locator(".squiggly-error");
  }
  get dialog() {
    return this.page.getByRole("dialog");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }
  field(name) {
    return this.page.getByRole("textbox", { name, exact: true });
  }
  select(name) {
    return this.page.getByRole("combobox", { name, exact: true });
  }
  tab(name) {
    return this.page.getByRole("tab", { name, exact: typeof name === "string" });
  }
  alert(text) {
    return this.page.getByRole("alert").filter({ hasText: text });
  }

  noticeItems(text) {
    return this.page.locator(".notice").filter({ hasText: text }).getByRole("listitem");
  }

  async open(url) {
    await this.page.goto(url);
    await expect(this.source).toBeAttached();
    return this;
  }

  async pick(device: "pocl" | "oclg") {
    await this.device.selectOption(await this.device.locator(`option[value^="${device}"]`).getAttribute("value"));
  }

  async paste(text) {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.source.focus();
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  async setSource(text) {
    await this.source.focus();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.paste(text);
  }

  async append(text) {
    await this.source.focus();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  async enter(name, text) {
    await this.field(name).fill(text);
    await this.field(name).press("Enter");
  }

  async menu(name, item) {
    await this.button(name).click();
    await this.page.getByRole("menuitem", { name: item, exact: true }).click();
  }

  async example(title, file) {
    await this.menu("Examples", title);
    await expect(this.tab(file)).toBeVisible();
  }

  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async upload(action, paths) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), action()]);
    await chooser.setFiles(paths);
  }

  /** A real drop, by the browser's own input path, of files or folders on disk. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", {
        type,
        x: 500,
        y: 250,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
  }

  async share() {
    await this.button("Share").click();
    await expect(this.page).toHaveURL(/#s=/);
    return this.page.url();
  }

  /** The cells of a buffer's table, without the indices. */
  values(buffer) {
    return this.results.getByRole("table", { name: `Values of ${buffer}` }).getByRole("cell");
  }

  async expectValues(buffer, values) {
    await expect
      .poll(async () => (await this.values(buffer).allTextContents()).slice(0, values.length))
      .toEqual(values.map(String));
  }
}
