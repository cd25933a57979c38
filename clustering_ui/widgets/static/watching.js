// Lets the figures that someone is watching draw before those that are mostly off the screen.

const PAUSE_MS = 250;
const WATCHED_SHARE = 0.5;

let watchedChangeAt = -Infinity;

/** Says that a figure in full view is about to change. */
export const watchedChanges = () => (watchedChangeAt = performance.now());

export class Visibility {
  constructor(element) {
    this.share = 1;
    this.observer = new IntersectionObserver(
      (seen) => (this.share = seen.at(-1).intersectionRatio),
      { threshold: [0, 0.01, WATCHED_SHARE] },
    );
    this.observer.observe(element);
  }

  get watched() {
    return this.share >= WATCHED_SHARE;
  }

  /** How long a change should wait. A figure partly in view waits only for better-seen ones. */
  get delay() {
    const othersFirst = performance.now() - watchedChangeAt < PAUSE_MS;
    return this.watched || (this.share > 0 && !othersFirst) ? 0 : PAUSE_MS;
  }
}
