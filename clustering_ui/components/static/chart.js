// One figure on the page.

import { decoder } from "./decode.js";
import { answered } from "./gestures.js";
import { Plot } from "./plot.js";

const UNSEEN_DELAY_MS = 250;
const SEEN_SHARE = 0.5;

export default class Chart {
  constructor(host, send) {
    this.plot = new Plot(host, send);
    this.decode = decoder();
    this.host = host;
    this.watcher = new IntersectionObserver(
      (seen) => (this.unseen = seen.at(-1).intersectionRatio < SEEN_SHARE),
      { threshold: SEEN_SHARE },
    );
    this.watcher.observe(host);
  }

  async update({ figure, ...options }) {
    // Charts that answer one gesture arrive apart; drawn together, they cost one frame, not two.
    const turn = (this.turn = {});
    this.host.dataset.loading = true;
    await answered();
    // Those mostly off the screen wait for a pause, so as not to slow down the ones being watched.
    if (this.unseen && figure !== this.encoded) {
      await new Promise((resolve) => setTimeout(resolve, this.encoded ? UNSEEN_DELAY_MS : 0));
      if (this.turn !== turn) return;
    }
    this.host.dataset.loading = false;
    this.plot.configure(options);
    if (figure === this.encoded) return;
    this.encoded = figure;
    this.plot.show(() => {
      if (!figure) return null;
      const { value, resolve } = this.decode(figure);
      return resolve(value);
    });
  }

  destroy() {
    this.watcher.disconnect();
    this.plot.destroy();
  }
}
