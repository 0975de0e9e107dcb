import { conclusionOf, MAIN_COLUMNS, notesOf, tableOf } from "@clplay/experiment/variants";
import type { VariantResult } from "@clplay/protocol";
import { GitCompareArrows, X } from "lucide-react";
import { Button, IconButton } from "@/ui/button.tsx";
import { Menu } from "@/ui/menu.tsx";
import { Failure, Name, numbered, Table } from "@/ui/pieces.tsx";
import { ProblemList } from "@/ui/problems.tsx";
import { usePage, useRevision, useSlice } from "../hooks.ts";

export function CompareButtons({ hasRuns }: { hasRuns: boolean }) {
  const { comparing } = usePage();
  const { comparison } = useSlice("comparing");
  const names = useSlice("builds", ({ kernels }) => kernels).map(({ name }) => name);
  const count = comparing.chosenRuns().length;
  const items = names.map((first) => ({
    label: `Against ${first}`,
    disabled: comparison?.isRunning,
    run: () => comparing.compareKernels([...new Set([first, ...names])]),
  }));
  if (!hasRuns && names.length < 2) return null;
  return (
    <div className="row padded">
      {hasRuns && (
        <Button
          icon={GitCompareArrows}
          title="Tick two or more runs"
          disabled={count < 2 || comparison?.isRunning}
          onClick={comparing.compareRuns}
        >
          Compare runs
        </Button>
      )}
      <span className="spacer" />
      {names.length > 1 && <Menu label="Compare kernels" items={items} />}
    </div>
  );
}

const namedNotesOf = (result: VariantResult) =>
  notesOf(result).map((note) => ({ ...note, message: `${result.name}: ${note.message}` }));

/** The panel is too narrow for all columns, so the further ones make a line below. */
function VariantRows({ headings, cells, isRight }: { headings: string[]; cells: string[]; isRight: boolean }) {
  const details = numbered(cells).filter(([at, cell]) => cell && at >= MAIN_COLUMNS);
  return (
    <>
      <tr className={`${isRight ? "" : "bad"} ${details.length > 0 ? "leading" : ""}`}>
        {numbered(cells.slice(0, MAIN_COLUMNS)).map(([at, cell]) => (
          <td key={at} className={at === 0 ? undefined : "nowrap"}>
            {at === 0 ? <Name text={cell} /> : cell}
          </td>
        ))}
      </tr>
      {details.length > 0 && (
        <tr className="details">
          <td colSpan={MAIN_COLUMNS}>
            {details.map(([at, cell]) => (
              <span key={at}>
                <span className="muted">{headings[at]}</span> {cell}{" "}
              </span>
            ))}
          </td>
        </tr>
      )}
    </>
  );
}

export function Comparison() {
  const { comparing, marks } = usePage();
  const { comparison } = useSlice("comparing");
  const now = useRevision();
  if (!comparison) return null;
  const { isRunning, results, total, ended, deviceName, revision } = comparison;
  const [headings = [], ...rows] = tableOf(results);
  const progress = results.length === total ? "Timing in turns…" : "Checking on the same inputs…";
  return (
    <section aria-label="Comparison">
      <div className="callout row">
        <span className="grow" role="status">
          {isRunning ? progress : ended ? "The comparison did not end." : conclusionOf(results)}
        </span>
        <IconButton icon={X} label="Close the comparison" onClick={comparing.close} />
      </div>
      {ended && <Failure>{ended}</Failure>}
      {revision !== undefined && revision !== now && (
        <p className="footnote warn">This is from before the last change of the source, the options or the device.</p>
      )}
      {rows.length > 0 && (
        <>
          <Table label="Variants" headings={headings.slice(0, MAIN_COLUMNS)}>
            {numbered(rows).map(([at, cells]) => (
              <VariantRows key={at} headings={headings} cells={cells} isRight={results[at]?.ok === true} />
            ))}
          </Table>
          <p className="footnote">
            On {deviceName}, with the inputs of {results[0]?.name}. A range holds the speed-up with 95% confidence.
          </p>
        </>
      )}
      <ProblemList
        label="Notes on the comparison"
        diagnostics={results.flatMap(namedNotesOf)}
        // An earlier run's lines are not those of the editor.
        onSelect={(diagnostic) => revision === now && marks.reveal(diagnostic)}
      />
    </section>
  );
}
