// Clicks and selections on a plot, in the data's own coordinates.

const REACH_PX = 14;
const CLICK_SLOP_PX = 5;

/** Conversions between data coordinates and pixels from the graph's corner. */
export function scales(graph, trace = {}) {
  const x = graph._fullLayout[(trace.xaxis ?? "x").replace("x", "xaxis")];
  const y = graph._fullLayout[(trace.yaxis ?? "y").replace("y", "yaxis")];
  return {
    area: { left: x._offset, top: y._offset, width: x._length, height: y._length },
    toPixels: (point) => ({ x: x._offset + x.c2p(point.x), y: y._offset + y.c2p(point.y) }),
    toData: (pixel) => ({ x: x.p2c(pixel.x - x._offset), y: y.p2c(pixel.y - y._offset) }),
  };
}

export function pixelOf(event, graph) {
  const box = graph.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

function nearestRow(graph, pixel) {
  let [row, least] = [null, REACH_PX];
  for (const trace of graph.data.filter((candidate) => candidate.customdata && candidate.x)) {
    const { toPixels } = scales(graph, trace);
    trace.customdata.forEach((candidate, i) => {
      const at = toPixels({ x: trace.x[i], y: trace.y[i] });
      const distance = Math.hypot(at.x - pixel.x, at.y - pixel.y);
      if (distance < least) [row, least] = [candidate, distance];
    });
  }
  return row;
}

/** Plotly's own click event needs a hovered point, so it misses empty space and quick taps. */
export function listen(plot) {
  const { graph } = plot;
  const wants = (type) => plot.options.gestures.includes(type);
  graph.addEventListener("pointerdown", (down) => {
    if (!wants("click") || down.button || !down.target.closest(".nsewdrag")) return;
    const onUp = (up) => {
      if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > CLICK_SLOP_PX) return;
      const pixel = pixelOf(down, graph);
      const [, x, y] = down.target.dataset.subplot.match(/(x\d*)(y\d*)/);
      const place = scales(graph, { xaxis: x, yaxis: y }).toData(pixel);
      const click = { type: "click", ...place, subplot: x + y, row: nearestRow(graph, pixel) };
      plot.send(click, { keep: true });
    };
    window.addEventListener("pointerup", onUp, { once: true, capture: true });
  });
  graph.on("plotly_selected", (selection) => {
    if (!wants("select") || !(selection?.lassoPoints || selection?.range)) return;
    const rows = selection.points.map((point) => point.customdata).filter(Number.isInteger);
    plot.send({ type: "select", rows });
  });
}
