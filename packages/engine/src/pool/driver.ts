/** What a worker is told to load. */
export interface Driver {
  /** The ICD file's name or, where there is none, the library's. */
  name: string;
  /** Missing for the system's loader with all its drivers: on macOS and Windows, and where no ICD file was found. */
  library?: string;
  /** Whether the library is called directly, since the system's loader cannot be shown it. */
  isDirect?: boolean;
  icdFile?: string;
  /** What is wrong with that file, where loaders refuse it and clplay can still read it. */
  icdFlaw?: string;
  /** For the system's loader on Linux: where no ICD file was found. */
  searched?: string;
  /** A library to load before Node's own, for a driver that needs a newer libstdc++. */
  preload?: string;
  /** Whether its workers are kept from the user's files. */
  isConfined?: boolean;
  /** For Oclgrind: which of its costly checks are on. The default is races. */
  watches?: ("races" | "uninitialised")[];
}
