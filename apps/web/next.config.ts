import type { NextConfig } from "next";

export default {
  output: "export",
  transpilePackages: ["@clplay/protocol", "@clplay/cl-core"],
  // `npm run typecheck` does this once, for every workspace.
  typescript: { ignoreBuildErrors: true },
  generateBuildId: () => "page",
  devIndicators: false,
  agentRules: false,
} satisfies NextConfig;
