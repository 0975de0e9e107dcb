/** Users name the keys of many records, and every object seems to have a `constructor`. */
export const entryOf = <Entry>(
  record: Record<string, Entry> | undefined,
  key: string | null | undefined,
): Entry | undefined => (record && typeof key === "string" && Object.hasOwn(record, key) ? record[key] : undefined);

/** A copy to which any name can be assigned, `__proto__` too. */
export const openCopyOf = <Entry>(record?: Record<string, Entry>): Record<string, Entry> =>
  Object.assign(Object.create(null), record);
