// One figure on the page.

import { decode } from "./decode.js";
import { Plot } from "./plot.js";

export default class Chart {
  constructor(host, send) {
    this.plot = new Plot(host, send);
  }

  update({ figure, ...options }) {
    this.plot.configure(options);
    if (figure === this.encoded) return;
    this.encoded = figure;
    this.plot.show(() => {
      if (!figure) return null;
      const { value, resolve } = decode(figure);
      return resolve(value);
    });
  }

  destroy() {
    this.plot.destroy();
  }
}
