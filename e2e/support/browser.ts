import { CHROMIUM } from "../../scripts/lib/needs.mjs";
import { onPath } from "../../scripts/lib/system.mjs";

const executablePath = process.env.CLPLAY_CHROMIUM ?? onPath(CHROMIUM) ?? onPath("chromium");
if (!executablePath)
  throw new Error("Chromium is not on the PATH. `npm test` installs it, or CLPLAY_CHROMIUM can name it.");

export const launchOptions = { executablePath, args: ["--disable-gpu", "--disable-quic"] };

export const contextOptions = {
  viewport: { width: 1280, height: 720 },
  permissions: ["clipboard-read", "clipboard-write"],
};
