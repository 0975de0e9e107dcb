import { liveCompilers } from "@clplay/source/live";
import type { Builds } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Drafts } from "./drafts/current.ts";
import { isLarge } from "./drafts/draft.ts";
import type { Preferences } from "./preferences.ts";
import type { Program } from "./program.ts";

interface Needs {
  connection: Connection;
  preferences: Preferences;
  drafts: Drafts;
  program: Program;
  builds: Builds;
}

/** Puts each edit to clangd and the driver. */
export function startLiveBuilds({ connection, preferences, drafts, program, builds }: Needs): void {
  const compilers = liveCompilers({
    isWanted: () => program.mayCompile() && preferences.get().buildsAsYouType,
    isLarge: () => isLarge(program.buildParams().document),
    async askClangd() {
      const revision = program.revision();
      const { diagnostics } = await connection.call("analyze", program.buildParams());
      builds.offer({ revision, diagnostics, isProvisional: true });
    },
    async askDriver() {
      const { attempt } = builds.get();
      const isAsked = attempt?.revision === program.revision() && attempt.state !== "ended";
      return isAsked ? undefined : builds.build();
    },
    onClangdFailure: (clangdFailure) => builds.set({ clangdFailure }),
  });
  drafts.onSwitch(compilers.forget);
  // One edit can change several slices, one after the other.
  program.subscribe(({ revision }) => queueMicrotask(() => revision === program.revision() && compilers.edited()));
  preferences.subscribe((now, before) => now.buildsAsYouType && !before.buildsAsYouType && compilers.edited());
  // A new agent does not know the old one's builds.
  connection.onOpen(() => {
    builds.set({ attempt: undefined });
    compilers.restart();
  });
}
