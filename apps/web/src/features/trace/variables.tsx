import { formatValue, framesAt, type Spans, variablesAt } from "@clplay/experiment/trace";
import { numbered, Scroller, Table } from "@/ui/pieces.tsx";
import { usePage, useSlice } from "../hooks.ts";

/** The call stack, the innermost first, with the variables that each frame has in sight. */
export function Variables({ spans }: { spans: Spans }) {
  const { marks } = usePage();
  const cursor = useSlice("tracing", (state) => state.cursor);
  const set = new Set(spans.eventsOf(cursor).map(({ site }) => spans.record.table.variables[site.variable ?? -1]));
  return (
    <Scroller label="Call stack" className="frames">
      {numbered(framesAt(spans, cursor)).map(([at, frame]) => {
        const name = spans.record.table.functions[frame.function];
        return (
          <div key={at}>
            <button type="button" className="frame" onClick={() => marks.reveal(frame)}>
              <strong>{name}</strong>{" "}
              <span className="muted">
                {frame.file}:{frame.line}
              </span>
            </button>
            <Table label={`Variables of ${name}`} headings={["Name", "Value", "Type"]}>
              {variablesAt(spans, cursor, frame).map(({ variable, value }) => (
                <tr key={variable.name} className={set.has(variable) ? "current" : undefined}>
                  <th scope="row">{variable.name}</th>
                  <td className="breakable">{value ? formatValue(value) : <span className="muted">?</span>}</td>
                  <td className="muted">{variable.type}</td>
                </tr>
              ))}
            </Table>
          </div>
        );
      })}
    </Scroller>
  );
}
