import { formatValue, Spans, TraceRecord, variablesAt } from "@clplay/experiment/trace";

export const spansOf = (recorded) => new Spans(new TraceRecord(recorded));

/** The number of the line that ends in `// NAME`. */
export const lineOf = (source, name) => source.split("\n").findIndex((text) => text.endsWith(`// ${name}`)) + 1;

/** All that the steps of one line have noted, as names and values. */
export const eventsAt = ({ steps }, line, file = "k.cl") =>
  steps
    .filter((step) => step.line === line && step.file === file)
    .flatMap(({ events }) =>
      events.map(({ name, value, outside }) => (outside ? [name, value, "outside"] : [name, value])),
    );

export const variablesIn = (spans, step, statement) =>
  Object.fromEntries(
    variablesAt(spans, step, statement).map(({ variable, value }) => [variable.name, value && formatValue(value)]),
  );

export const stepsAt = (spans, line) =>
  [...spans.starts.keys()].filter((step) => spans.statementOf(step).line === line);
