import { badInput, messageOf, type Report, reportSchema, validate } from "@clplay/protocol";

function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(`${subject} is not JSON. ${messageOf(error)}`);
  }
}

/** Reads a report that clplay or OpenCLCapsViewer saved. `subject` names it in errors. */
export function parseReport(text: string, subject: string): Report {
  const value = parseJson(text, subject);
  if (typeof value !== "object" || value === null || !("platform" in value && "device" in value)) {
    throw badInput(`${subject} is not a device report. Save one with \`clplay info --json\` or OpenCLCapsViewer.`);
  }
  return validate(reportSchema, value, subject);
}
