// One figure on the page.

import { decoder } from "./decode.js";
import { answered } from "./gestures.js";
import { Plot } from "./plot.js";
import { Visibility, watchedChanges } from "./watching.js";

export default class Chart {
  constructor(host, send) {
    this.plot = new Plot(host, send);
    this.decode = decoder();
    this.host = host;
    this.visibility = new Visibility(host);
  }

  async update({ figure, ...options }) {
    // Charts that answer one gesture arrive apart; drawn together, they cost one frame, not two.
    const turn = (this.turn = {});
    this.host.dataset.loading = true;
    const changed = figure !== this.encoded;
    if (changed && this.visibility.watched) watchedChanges();
    await answered();
    const { delay } = this.visibility;
    if (changed && delay) {
      await new Promise((resolve) => setTimeout(resolve, this.encoded ? delay : 0));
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
    this.visibility.observer.disconnect();
    this.plot.destroy();
  }
}
