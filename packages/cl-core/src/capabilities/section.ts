export interface Row {
  /** Unique in a report, and the same for the same thing in every report. */
  key: string;
  /** The query's constant, the extension or the image format. */
  name: string;
  label: string;
  /** The decoded value, or why the query failed. */
  text: string;
  /** The items of a list, or the fields of a structure. */
  details?: string[];
  failed?: boolean;
  /** Such as `OpenCL 3.0` or `cl_khr_fp16`. */
  needs?: string;
  /** Other names that a search finds it by. */
  aliases?: string[];
}

export interface Section {
  title: string;
  rows: Row[];
}

/** The text of an extension whose version the driver does not give. */
export const UNVERSIONED = "supported";
