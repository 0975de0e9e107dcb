const KiB = 2 ** 10;
const MiB = 2 ** 20;
const GiB = 2 ** 30;

/** Every limit of the product. docs/limits.md repeats this table, and a test keeps the two alike. */
export const limits = {
  sourceBytes: 16 * MiB,
  documentBytes: 64 * MiB,
  binaryBytes: 1 * GiB,
  fileCount: 5000,
  fileNameCharacters: 1024,
  includeFolders: 256,
  documentFields: 100_000,
  nestingDepth: 100,
  linkBytes: 32 * MiB,
  linkCharacters: 2_000_000,
  frameBytes: 96 * MiB,
  readBytes: 32 * MiB,
  jobsPerClient: 128,
  unsentBytes: 256 * MiB,
  logBytes: 4 * MiB,
  printfBytes: 1 * MiB,
  buildSeconds: 60,
  binarySeconds: 600,
  runSeconds: 60,
  longestTimeoutSeconds: 86_400,
  listSeconds: 10,
  pairingSeconds: 60,
  cachedBuilds: 200,
  workerMemoryBytes: 2 * GiB,
  runBytes: 8 * GiB,
  shadowBytes: 1 * GiB,
  touchBytes: 128 * MiB,
  codeBytes: 64 * MiB,
  treeBytes: 256 * MiB,
  traceValues: 2 ** 20,
  keptResultBytes: 8 * GiB,
  previewValues: 4096,
  variants: 32,
  captureBytes: 4 * GiB,
  captureCount: 1000,
  pageDataBytes: 1 * MiB,
} as const;

export function formatBytes(bytes: number): string {
  const [unit, name] =
    (
      [
        [GiB, "GiB"],
        [MiB, "MiB"],
        [KiB, "KiB"],
      ] as const
    ).find(([size]) => bytes >= size) ?? [];
  return unit ? `${Number((bytes / unit).toFixed(1))} ${name}` : `${bytes} ${bytes === 1 ? "byte" : "bytes"}`;
}
