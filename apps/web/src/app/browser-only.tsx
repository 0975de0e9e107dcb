"use client";

import dynamic from "next/dynamic";

/** All of the playground's state comes from the browser and the agent, so there is nothing to render ahead. */
export const BrowserOnly = dynamic(async () => (await import("@/shell/playground.tsx")).Playground, {
  ssr: false,
});
