/** What a worker is told to load. */
export interface Driver {
  /** The ICD file's name or, where there is none, the library's. */
  name: string;
  /** Missing for the system's loader with all its drivers, on macOS and Windows. */
  library?: string;
  icdFile?: string;
  /** A library to load before Node's own, for a driver that needs a newer libstdc++. */
  preload?: string;
  /** Whether its workers are kept from the user's files. */
  isConfined?: boolean;
  /** For Oclgrind: which of its costly checks are on. The default is races. */
  watches?: ("races" | "uninitialised")[];
}
