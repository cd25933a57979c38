// One figure on the page.

import { decoder } from "./decode.js";
import { answered } from "./gestures.js";
import { Plot } from "./plot.js";

export default class Chart {
  constructor(host, send) {
    this.plot = new Plot(host, send);
    this.decode = decoder();
  }

  async update({ figure, ...options }) {
    // Charts that answer one gesture arrive apart; drawn together, they cost one frame, not two.
    await answered();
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
    this.plot.destroy();
  }
}
