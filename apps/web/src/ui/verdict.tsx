import { VERDICT_LABELS } from "@clplay/experiment/verdict";
import type { RunResult } from "@clplay/protocol";

const LOOKS = { passed: "good nowrap", unchecked: "nowrap", failed: "bad nowrap" };

export const Verdict = ({ result: { verdict, build } }: { result: RunResult }) => (
  <span className={LOOKS[verdict]}>{build.ok ? VERDICT_LABELS[verdict] : "Did not build"}</span>
);
