/** Lets shared work go on side by side, and exclusive work alone, in the order of asking. */
export class Gate {
  private lastExclusive: Promise<unknown> = Promise.resolve();
  private sharedSince: Promise<unknown>[] = [];

  shared<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.lastExclusive.then(work);
    this.sharedSince.push(result);
    return result;
  }

  exclusive<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = Promise.allSettled([this.lastExclusive, ...this.sharedSince.splice(0)]).then(work);
    this.lastExclusive = Promise.allSettled([result]);
    return result;
  }
}
