export interface JobContext<Events = Record<never, never>> {
  emit<Name extends keyof Events & string>(name: Name, event: Events[Name]): void;
  /** Whether what the driver prints from now on reaches the user. It starts off. */
  showOutput(shown: boolean): void;
  /** Raises this job's memory limit, by the size of the buffers that it is about to make. */
  allowMemory(bytes: number): void;
}
