import type { Setup } from "@clplay/protocol";
import { useState } from "react";
import { mayBuild } from "@/state/drafts/draft.ts";
import { useDocument, useDraft, useQuery, useRevision, useSlice, useVerdict } from "../hooks.ts";

/** What is proposed for the document as it is. While an edit cannot be planned, the last plan stays beside the error. */
export function usePlan() {
  const verdict = useVerdict();
  const buffers = useDocument((document) => document.buffers);
  const launches = useDocument((document) => document.launches);
  const mayPlan = useDraft(mayBuild) && verdict?.ok === true;
  const { value, error } = useQuery(
    (queries) => (mayPlan ? queries.plan().then((setup) => ({ setup, verdict })) : undefined),
    [verdict, buffers, launches, mayPlan],
  );
  // A run may mend what was proposed, and then its setup is the one to show.
  const revision = useRevision();
  const ran = useSlice(
    "runs",
    ({ history }) =>
      history.find(
        (run) => run.revision === revision && run.document.buffers === buffers && run.document.launches === launches,
      )?.result.setup,
  );
  const [last, setLast] = useState<Setup>();
  const setup = ran ?? value?.setup;
  if (setup && setup !== last) setLast(setup);
  return {
    planned: setup ?? last,
    error,
    /** The fields still show the last build's plan, and would change under the user's keys. */
    isPlanning: mayPlan && !error && value?.verdict !== verdict,
  };
}
