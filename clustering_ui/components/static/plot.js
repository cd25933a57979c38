// A Plotly plot with its title, legend and caption. It redraws in place.

import { add, setText } from "./dom.js";
import { Handles } from "./handles.js";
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

const plots = new Set();

function themeOf(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384 ? "dark" : "light";
}

export class Plot {
  constructor(parent, send) {
    this.send = send;
    this.options = { gestures: [] };
    this.root = add(parent, "figure", { className: "lab-plot" });
    this.title = add(this.root, "div", { className: "title" });
    this.frame = add(this.root, "div", { className: "frame" });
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
    const theme = themeOf(this.root);
    const changed = JSON.stringify([options, theme]) !== JSON.stringify([this.options, this.theme]);
    [this.options, this.theme] = [options, theme];
    this.frame.style.height = `${options.height}px`;
    if (changed) this.redraw();
  }

  /** `make` gives the figure, or null. Of calls that come faster than drawing, the last wins. */
  show(make) {
    this.make = make;
    return this.redraw();
  }

  async redraw() {
    this.dirty = true;
    if (this.drawing || !this.make) return;
    this.root.dataset.drawing = this.drawing = true;
    try {
      await plotlyLoaded;
      while (this.dirty && plots.has(this)) {
        this.dirty = false;
        await this.draw(this.make());
      }
    } finally {
      this.root.dataset.drawing = this.drawing = false;
    }
  }

  async draw(figure) {
    this.figure = figure;
    this.root.dataset.state = !figure ? "waiting" : figure.data.length ? "drawn" : "empty";
    this.showWords(figure ?? { title: this.title.textContent, caption: "", notes: [], key: [] });
    // Measuring forces a layout, so do it once and leave the rest to the resize observer.
    this.width ??= this.frame.clientWidth;
    if (!figure?.data.length || !this.width) return;
    if (!hasWebGL) {
      Object.assign(figure, figure.layout.meta?.withoutWebGL);
      for (const trace of figure.data) if (trace.type === "scattergl") trace.type = "scatter";
    }
    const layout = {
      uirevision: "kept",
      ...figure.layout,
      template: templates[this.theme],
      width: this.width,
      height: this.options.height,
    };
    if (this.options.gestures.includes("select")) layout.dragmode ??= "lasso";
    const first = !this.graph.data;
    await window.Plotly.react(this.graph, figure.data, layout, this.config());
    if (first) {
      listen(this);
      showThumbnails(this);
      this.graph.on("plotly_relayout", (change) => this.followed(change));
    }
    this.handles.show(figure.handles);
    this.root.dataset.draws = Number(this.root.dataset.draws ?? 0) + 1;
    this.root.dispatchEvent(new CustomEvent("lab-drawn", { bubbles: true }));
  }

  config() {
    const tools = ["zoom2d", "pan2d", ...(this.options.gestures.includes("select") ? ["lasso2d"] : [])];
    // The same object each time: a changed config makes Plotly rebuild the whole plot.
    if (this.tools !== String(tools)) {
      this.tools = String(tools);
      const save = (format, icon) => ({
        name: format,
        title: `Save as ${format.toUpperCase()}`,
        icon: window.Plotly.Icons[icon],
        click: () => this.save(format),
      });
      this.settings = {
        displaylogo: false,
        showSendToCloud: false,
        showTips: false,
        plotGlPixelRatio: Math.min(2, window.devicePixelRatio),
        doubleClick: "reset",
        modeBarButtons: [[...tools, "resetScale2d", save("png", "camera"), save("svg", "disk")]],
      };
    }
    return this.settings;
  }

  save(format) {
    const ground = templates[this.theme].layout.hoverlabel.bgcolor;
    // SVG traces keep the points as vectors in the saved file.
    const data = this.graph.data.map((t) => (t.type === "scattergl" ? { ...t, type: "scatter" } : t));
    const layout = { ...this.graph.layout, paper_bgcolor: ground };
    const filename = this.figure.title || "clusters";
    window.Plotly.downloadImage({ data, layout }, { format, filename, scale: format === "png" ? 3 : 1 });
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

  /** After a zoom or a pan, moves the handles and the linked plots along. */
  followed(change) {
    this.handles.place();
    if (!this.options.link || this.following || !Object.keys(change).some((n) => /axis/.test(n))) return;
    const { xaxis, yaxis } = this.graph.layout;
    for (const other of plots) {
      if (other === this || other.options.link !== this.options.link || !other.graph.data) continue;
      other.following = true;
      // The GUI variant records the change as the user's own, so that it survives redraws.
      const ranges = { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] };
      window.Plotly._guiRelayout(other.graph, ranges).finally(() => (other.following = false));
    }
  }

  destroy() {
    plots.delete(this);
    this.resizer.disconnect();
    // Browsers allow few WebGL contexts and free them late; a new page needs these at once.
    const contexts = (this.graph._fullLayout?._glcanvas?.data() ?? []).map((layer) => layer.regl?._gl);
    window.Plotly?.purge(this.graph);
    contexts.forEach(releaseContext);
  }
}
