import { type ComparedSection, parseReport, type Row, reportTitle, searchReports } from "@clplay/cl-core/capabilities";
import { type Device, messageOf, type Report } from "@clplay/protocol";
import { safeName } from "@clplay/protocol/paths";
import { Download } from "lucide-react";
import { useDeferredValue, useMemo, useState } from "react";
import { bytesOf } from "@/state/files/bytes.ts";
import { Button } from "@/ui/button.tsx";
import { download, pickFiles } from "@/ui/download.ts";
import { Checkbox, Select } from "@/ui/fields.tsx";
import { Empty, Failure, numbered, Scroller } from "@/ui/pieces.tsx";
import { useQuery, useSlice } from "../hooks.ts";

const useReport = (device?: string) =>
  useQuery(async (queries, signal) => (device ? queries.report(device, signal) : undefined), [device]);

const ValueCell = ({ row }: { row?: Row }) => (
  <td className={!row ? "muted" : row.failed ? "warn" : undefined}>
    {row?.text ?? "—"}
    {row?.details && (
      <ul>
        {numbered(row.details).map(([at, detail]) => (
          <li key={at}>{detail}</li>
        ))}
      </ul>
    )}
  </td>
);

interface TableProps {
  sections: ComparedSection[];
  left: Report;
  right?: Report;
  /** Where the right one was read from. */
  file?: string;
}

function ReportTable({ sections, left, right, file }: TableProps) {
  return (
    <table className="table report" aria-label="Capabilities">
      <thead>
        <tr>
          <th scope="col">Property</th>
          <th scope="col">{reportTitle(left)}</th>
          {right && (
            <th scope="col">
              {reportTitle(right)} {file && <span className="tag">from the file {file}</span>}
            </th>
          )}
        </tr>
      </thead>
      {sections.map(({ title, rows }) => (
        <tbody key={title}>
          <tr>
            <th colSpan={right ? 3 : 2} scope="rowgroup" id={`section-${safeName(title)}`}>
              {title}
            </th>
          </tr>
          {rows.map((row) => (
            <tr key={row.key} className={right && row.differs ? "differs" : undefined}>
              <th scope="row" title={row.left?.needs && `Needs ${row.left.needs}`}>
                {row.label}
                {right && row.differs && <span className="tag">differs</span>}
                {row.name !== row.label && <code>{row.name}</code>}
              </th>
              <ValueCell row={row.left} />
              {right && <ValueCell row={row.right} />}
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}

const [FROM_FILE, SHOWN_FILE] = ["file", "shown"];

function Capabilities({ device }: { device: Device }) {
  const devices = useSlice("devices", (list) => list.devices);
  const [search, setSearch] = useState("");
  const [other, setOther] = useState<{ id?: string; report?: Report; file?: string; error?: string }>({});
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  const own = useReport(device.id);
  const others = useReport(other.id);
  const [left, right] = [own.value, other.report ?? others.value];
  const wanted = useDeferredValue(search);
  const { sections, notes } = useMemo(
    () => (left ? searchReports([left, right], wanted, onlyDifferences) : { sections: [], notes: [] }),
    [left, right, wanted, onlyDifferences],
  );

  async function compareWith(choice: string) {
    if (choice !== FROM_FILE) return setOther({ id: choice || undefined });
    const [file] = await pickFiles({ accept: ".json" });
    try {
      if (file)
        setOther({ report: parseReport(new TextDecoder().decode(await bytesOf(file)), file.name), file: file.name });
    } catch (error) {
      setOther({ error: messageOf(error) });
    }
  }

  const choices = [
    ["", "Compare with…"],
    ...devices.filter(({ id }) => id !== device.id).map(({ id, name }) => [id, name] as const),
    ...(other.file ? [[SHOWN_FILE, other.file] as const] : []),
    [FROM_FILE, "A saved report…"],
  ] as const;
  const error = own.error ?? other.error ?? others.error;
  return (
    <>
      <div className="row padded">
        <input
          className="input grow"
          type="search"
          aria-label="Search"
          placeholder="Search properties, values, extensions and formats"
          data-focus
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Select
          label="Compare with"
          value={other.file ? SHOWN_FILE : (other.id ?? "")}
          options={choices}
          onChange={compareWith}
        />
        {right && (
          <Checkbox checked={onlyDifferences} onChange={setOnlyDifferences}>
            Only differences
          </Checkbox>
        )}
        <Button
          icon={Download}
          disabled={!left}
          onClick={() => download(`${safeName(device.name)}.json`, JSON.stringify(left, null, 2))}
        >
          Export JSON
        </Button>
      </div>
      {error && <Failure>{error}</Failure>}
      <div className="report-layout">
        <nav aria-label="Sections">
          {sections.map(({ title, rows }) => (
            <Button
              key={title}
              look="quiet"
              onClick={() => document.getElementById(`section-${safeName(title)}`)?.scrollIntoView()}
            >
              {title} <span className="muted">{rows.length}</span>
            </Button>
          ))}
        </nav>
        <Scroller label="Report">
          {left && sections.length > 0 ? (
            <>
              {notes.length > 0 && <p className="callout">{notes.join(" ")}</p>}
              <ReportTable sections={sections} left={left} right={right} file={other.file} />
            </>
          ) : (
            !own.error && <Empty>{left ? notes.join(" ") : "Asking the driver…"}</Empty>
          )}
        </Scroller>
      </div>
    </>
  );
}

export const capabilitiesDialog = (device: Device) => ({
  title: `Capabilities of ${device.name}`,
  content: <Capabilities device={device} />,
  isLarge: true,
});
