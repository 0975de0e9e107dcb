export { type ComparedRow, type ComparedSection, compareSections } from "./compare.ts";
export { describeReport, reportTitle } from "./describe.ts";
export { filterSections, searchFor } from "./filter.ts";
export { parseReport } from "./parse.ts";
export { describeLack, searchReports } from "./search.ts";
export type { Row, Section } from "./section.ts";
