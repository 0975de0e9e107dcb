/** The ways that Linux has to keep a process from files. Each works without the other. */
export interface Means {
  /** A mount namespace, in which no other file exists. */
  namespace: boolean;
  /** Landlock, with which no other file can be opened. */
  landlock: boolean;
}

/** What `confine.js` takes as its first argument, in JSON. The command that it then becomes follows. */
export interface Policy extends Means {
  /** Files and folders, by absolute paths. Those that are missing are passed over. */
  readable: string[];
  writable: string[];
}
