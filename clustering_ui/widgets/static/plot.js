// A Plotly plot with its title, legend and caption. It redraws in place.

import { describe } from "./describe.js";
import { add, setText } from "./dom.js";
import { Handles } from "./handles.js";
import { KEY_HINT, steer } from "./keyboard.js";
import { listen } from "./pointing.js";
import templates from "./templates.js";
import { showThumbnails } from "./thumbnail.js";

const plotlyLoaded = new Promise((resolve, reject) => {
  const src = new URL("plotly.min.js", import.meta.url).href;
  add(document.head, "script", { src, onload: resolve, onerror: reject });
});

const releaseContext = (context) => context?.getExtension("WEBGL_lose_context")?.loseContext();

const hasWebGL = (() => {
  const context = document.createElement("canvas").getContext("webgl");
  releaseContext(context);
  return Boolean(context);
})();

const PHONE_WIDTH = 400;

const plots = new Set();

function themeOf(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384 ? "dark" : "light";
}

export class Plot {
  constructor(parent, send) {
    this.send = send;
    this.options = { gestures: [] };
    this.resets = 0;
    this.root = add(parent, "figure", { className: "lab-plot" });
    this.title = add(this.root, "div", { className: "title" });
    this.frame = add(this.root, "div", { className: "frame" });
    // Stands for the picture to a screen reader, and takes the keys that zoom it.
    this.picture = add(this.frame, "div", {
      className: "picture",
      role: "img",
      tabIndex: 0,
      "aria-description": KEY_HINT,
      onkeydown: (event) => steer(this, event),
    });
    this.graph = add(this.frame, "div", { className: "graph" });
    this.handles = new Handles(this.frame, this.graph, send);
    const words = add(this.root, "figcaption");
    this.caption = add(words, "div", { className: "caption" });
    const small = add(words, "div", { className: "small" });
    this.key = add(small, "span", { className: "key" });
    this.notes = add(small, "span", { className: "notes" });
    this.resizer = new ResizeObserver(([{ contentRect }]) => {
      const changed = this.width !== undefined && this.width !== contentRect.width;
      this.width = contentRect.width;
      if (changed) this.redraw();
    });
    this.resizer.observe(this.frame);
    plots.add(this);
  }

  configure(options) {
    if (!this.root.isConnected) return;
    const theme = themeOf(this.root);
    const changed = JSON.stringify([options, theme]) !== JSON.stringify([this.options, this.theme]);
    [this.options, this.theme] = [options, theme];
    this.fit();
    if (changed) this.redraw();
  }

  /** On a phone, a picture of a fixed shape (`meta.aspect`) takes only the height that it fills. */
  fit() {
    const aspect = this.width < PHONE_WIDTH && this.figure?.layout.meta?.aspect;
    const height = Math.min(
      this.options.height,
      aspect ? Math.ceil(aspect * this.width) : Infinity,
    );
    if (height !== this.height) this.frame.style.height = `${this.height = height}px`;
  }

  /** `make` gives the figure, or null. Of calls that come faster than drawing, the last wins. */
  show(make) {
    this.make = make;
    return this.redraw();
  }

  redraw() {
    this.dirty = true;
    if (this.make) this.drawing ??= this.catchUp();
    return this.drawing;
  }

  async catchUp() {
    this.root.dataset.drawing = true;
    try {
      await plotlyLoaded;
      while (this.dirty && plots.has(this)) {
        this.dirty = false;
        await this.draw(this.make());
      }
    } finally {
      this.drawing = null;
      this.root.dataset.drawing = false;
    }
  }

  async draw(figure) {
    this.figure = figure;
    this.root.dataset.state = !figure ? "waiting" : figure.data.length ? "drawn" : "empty";
    this.showWords(figure ?? { title: this.title.textContent, caption: "", notes: [], key: [] });
    // Measuring forces a layout, so do it once and leave the rest to the resize observer.
    this.width ??= this.frame.clientWidth;
    if (!figure?.data.length || !this.width) return;
    this.fit();
    if (!hasWebGL) {
      Object.assign(figure, figure.layout.meta?.withoutWebGL);
      for (const trace of figure.data) if (trace.type === "scattergl") trace.type = "scatter";
    }
    const layout = {
      ...figure.layout,
      uirevision: `${figure.layout.uirevision} ${this.resets}`,
      // A lasso refers to points by position, which means nothing in the next figure.
      selectionrevision: this.root.dataset.draws ?? "first",
      template: templates[this.theme],
      width: this.width,
      height: this.height,
    };
    if (this.zoom?.revision !== figure.layout.uirevision) this.zoom = null;
    for (const [axis, range] of this.zoom?.ranges ?? []) {
      layout[axis] = { ...layout[axis], range: [...range], autorange: false };
    }
    if (this.options.gestures.includes("select")) layout.dragmode ??= "lasso";
    const first = !this.graph.data;
    await window.Plotly.react(this.graph, figure.data, layout, this.config());
    this.picture.ariaLabel = describe(figure);
    if (first) {
      // Read aloud, the tick labels would be a stream of bare numbers.
      for (const svg of this.graph.querySelectorAll(".main-svg")) svg.ariaHidden = true;
      listen(this);
      showThumbnails(this);
      this.graph.on("plotly_relayout", (change) => this.zoomed(change));
      this.graph.on("plotly_doubleclick", () => this.zoomTo(null));
    }
    this.handles.show(this.options.draggable ? figure.handles : []);
    this.root.dataset.draws = Number(this.root.dataset.draws ?? 0) + 1;
  }

  /** Plotly's config if it has changed. Given none, Plotly keeps the last without comparing. */
  config() {
    const tools = [
      "zoom2d",
      "pan2d",
      ...(this.options.gestures.includes("select") ? ["lasso2d"] : []),
    ];
    if (this.tools === String(tools)) return undefined;
    this.tools = String(tools);
    const save = (format, icon) => ({
      name: format,
      title: `Save as ${format.toUpperCase()}`,
      icon: window.Plotly.Icons[icon],
      click: () => this.save(format),
    });
    const reset = {
      name: "reset",
      title: "Reset view",
      icon: window.Plotly.Icons.home,
      click: () => this.zoomTo(null),
    };
    return {
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      plotGlPixelRatio: Math.min(2, window.devicePixelRatio),
      doubleClick: false,
      modeBarButtons: [[...tools, reset, save("png", "camera"), save("svg", "disk")]],
    };
  }

  save(format) {
    const ground = templates[this.theme].layout.hoverlabel.bgcolor;
    // SVG traces keep the points as vectors in the saved file.
    const data = this.graph.data.map((
      t,
    ) => (t.type === "scattergl" ? { ...t, type: "scatter" } : t));
    const { title, caption } = this.figure;
    const text = [title, caption].filter(Boolean).join(": ").replaceAll("&", "&amp;").replaceAll(
      "<",
      "&lt;",
    );
    const layout = {
      ...this.graph.layout,
      paper_bgcolor: ground,
      // On the page the words and the legend are HTML, which a saved file would lack.
      title: { text, font: { size: 13 }, x: 0.01, automargin: true },
      showlegend: this.figure.key.length > 0,
      width: Math.max(760, this.width),
      height: Math.max(460, this.options.height),
    };
    const filename = this.figure.title || "clusters";
    window.Plotly.downloadImage({ data, layout }, {
      format,
      filename,
      scale: format === "png" ? 3 : 1,
    });
  }

  showWords({ title, caption, notes, key }) {
    setText(this.title, title);
    setText(this.caption, caption);
    setText(this.notes, notes.join(" "));
    const signature = JSON.stringify(key);
    if (signature === this.keySignature) return;
    this.keySignature = signature;
    this.key.replaceChildren();
    for (const [glyph, color, label] of key) {
      const entry = add(this.key, "span");
      add(entry, "i", { textContent: glyph, "aria-hidden": true }).style.color = color;
      entry.append(label);
    }
  }

  /** Plotly forgets a zoom on axes with equal scales, so we keep the ranges ourselves. */
  zoomed(change) {
    if (!Object.keys(change).some((name) => /^[xy]axis\d*\.range/.test(name))) return;
    this.zoomTo(this.ranges());
  }

  ranges() {
    return Object.entries(this.graph.layout)
      .filter(([name, axis]) => /^[xy]axis/.test(name) && axis.range)
      .map(([name, axis]) => [name, [...axis.range]]);
  }

  /** Gives this plot and those linked to it these axis ranges or, with null, their own again. */
  zoomTo(ranges) {
    const { link } = this.options;
    for (const plot of plots) {
      if (!plot.figure || (plot !== this && (!link || plot.options.link !== link))) continue;
      plot.zoom = ranges && { ranges, revision: plot.figure.layout.uirevision };
      plot.resets += ranges ? 0 : 1;
      if (plot === this && ranges) plot.handles.place();
      else plot.redraw();
    }
  }

  destroy() {
    plots.delete(this);
    this.resizer.disconnect();
    // Browsers allow few WebGL contexts and free them late; a new page needs these at once.
    const contexts = (this.graph._fullLayout?._glcanvas?.data() ?? []).map((layer) =>
      layer.regl?._gl
    );
    window.Plotly?.purge(this.graph);
    contexts.forEach(releaseContext);
  }
}
