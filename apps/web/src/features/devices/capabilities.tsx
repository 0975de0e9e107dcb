import {
  type ComparedSection,
  compareSections,
  describeReport,
  filterSections,
  parseReport,
  type Row,
  reportTitle,
} from "@clplay/cl-core/capabilities";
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

/** A row stays where the search finds it on either side. */
function rowsToShow(
  left: Report,
  right: Report | undefined,
  search: string,
  onlyDifferences: boolean,
): ComparedSection[] {
  const [mine, theirs] = [describeReport(left), right ? describeReport(right) : []];
  const found = new Set(filterSections([...mine, ...theirs], search).flatMap(({ rows }) => rows.map(({ key }) => key)));
  return compareSections(mine, theirs)
    .map(({ title, rows }) => ({
      title,
      rows: rows.filter(({ key, differs }) => found.has(key) && (differs || !onlyDifferences)),
    }))
    .filter(({ rows }) => rows.length > 0);
}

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

function ReportTable({ sections, left, right }: { sections: ComparedSection[]; left: Report; right?: Report }) {
  return (
    <table className="table report" aria-label="Capabilities">
      <thead>
        <tr>
          <th scope="col">Property</th>
          <th scope="col">{reportTitle(left)}</th>
          {right && <th scope="col">{reportTitle(right)}</th>}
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

const FROM_FILE = "file";

function Capabilities({ device }: { device: Device }) {
  const devices = useSlice("devices", (list) => list.devices);
  const [search, setSearch] = useState("");
  const [other, setOther] = useState<{ id?: string; report?: Report; error?: string }>({});
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  const own = useReport(device.id);
  const others = useReport(other.id);
  const [left, right] = [own.value, other.report ?? others.value];
  const wanted = useDeferredValue(search);
  const sections = useMemo(
    () => (left ? rowsToShow(left, right, wanted, onlyDifferences && right !== undefined) : []),
    [left, right, wanted, onlyDifferences],
  );

  async function compareWith(choice: string) {
    if (choice !== FROM_FILE) return setOther({ id: choice || undefined });
    const [file] = await pickFiles({ accept: ".json" });
    try {
      if (file) setOther({ report: parseReport(new TextDecoder().decode(await bytesOf(file)), file.name) });
    } catch (error) {
      setOther({ error: messageOf(error) });
    }
  }

  const choices = [
    ["", "Compare with…"],
    ...devices.filter(({ id }) => id !== device.id).map(({ id, name }) => [id, name] as const),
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
          value={other.report ? reportTitle(other.report) : (other.id ?? "")}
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
            <ReportTable sections={sections} left={left} right={right} />
          ) : (
            <Empty>{left ? "Nothing fits. Try fewer words." : "Asking the driver…"}</Empty>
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
