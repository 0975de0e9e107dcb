/** Makes each call of an action wait until the one before has ended. */
export function oneAtATime<Args extends unknown[], Result>(action: (...args: Args) => Promise<Result>) {
  let last: Promise<unknown> | undefined;
  return (...args: Args): Promise<Result> => {
    const result = last ? last.then(() => action(...args)) : action(...args);
    const ended = result
      .catch(() => {})
      .then(() => {
        if (last === ended) last = undefined;
      });
    last = ended;
    return result;
  };
}
