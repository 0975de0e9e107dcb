import type { Report } from "@clplay/protocol";
import { type ComparedSection, compareSections } from "./compare.ts";
import { describeReport, reportTitle } from "./describe.ts";
import { filterSections } from "./filter.ts";
import { queries } from "./table/index.ts";
import { isExtension } from "./table/query.ts";

/** A report lists only what is there, so that a search for an extension, by its name or the end of it, needs this for an answer. */
export function describeLack(report: Report, search: string, title = reportTitle(report)): string | undefined {
  const wanted = search
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
  const known = ["cl_khr_fp64", "cl_khr_fp16", ...queries.flatMap(({ needs }) => needs.filter(isExtension))];
  const name =
    known.find((each) => each === wanted || each.replace(/^cl_[a-z]+_/, "") === wanted) ??
    (/^cl_(khr|ext)_\w+$/.test(wanted) ? wanted : undefined);
  const listed = [...report.device.extensions, ...report.platform.extensions];
  return name && !listed.some((extension) => extension.name.toLowerCase().includes(wanted))
    ? `${title} does not list the extension ${name}.`
    : undefined;
}

/** A row stays where the search finds it on either side. `notes` say what no row can. */
export function searchReports(
  [left, right]: [Report, Report?],
  search: string,
  onlyDifferences: boolean,
): { sections: ComparedSection[]; notes: string[] } {
  const [mine, theirs] = [describeReport(left), right ? describeReport(right) : []];
  const found = new Set(filterSections([...mine, ...theirs], search).flatMap(({ rows }) => rows.map(({ key }) => key)));
  const sections = compareSections(mine, theirs)
    .map(({ title, rows }) => ({
      title,
      rows: rows.filter(({ key, differs }) => found.has(key) && (differs || !right || !onlyDifferences)),
    }))
    .filter(({ rows }) => rows.length > 0);
  // Two reports of one device have one title.
  const otherTitle = right && reportTitle(right) === reportTitle(left) ? "The second report" : undefined;
  const lacks = [describeLack(left, search), right && describeLack(right, search, otherTitle)].flatMap(
    (lack) => lack ?? [],
  );
  const words = search.trim();
  if (sections.length > 0 || (found.size === 0 && lacks.length > 0)) return { sections, notes: lacks };
  const why =
    found.size === 0
      ? `No property, extension or image format has "${words}".`
      : `The two reports are the same${words && ` in all that has "${words}"`}.`;
  return { sections, notes: [...lacks, why] };
}
