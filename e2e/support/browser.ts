import { onPath } from "../../scripts/lib/system.mjs";

const executablePath = process.env.CLPLAY_CHROMIUM ?? onPath("chromium");
if (!executablePath)
  throw new Error("Chromium is not on the PATH. `npm test` installs it, or CLPLAY_CHROMIUM can name it.");

export const launchOptions = { executablePath, args: ["--disable-gpu", "--disable-quic"] };
