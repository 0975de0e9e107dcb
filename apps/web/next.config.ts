import type { NextConfig } from "next";

export default {
  output: "export",
  transpilePackages: ["@clplay/protocol", "@clplay/cl-core", "@clplay/source", "@clplay/experiment"],
  // `npm run typecheck` does this once, for every workspace.
  typescript: { ignoreBuildErrors: true },
  generateBuildId: () => "page",
  devIndicators: false,
  // With either, `next dev` writes a file into the checkout.
  agentRules: false,
  experimental: { agentUpgrade: false },
} satisfies NextConfig;
