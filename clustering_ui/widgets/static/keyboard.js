// Zooming and panning a plot by keyboard.

export const KEY_HINT = "+ and − zoom, Shift and the arrows pan, 0 resets";

const ZOOMS = { "+": 0.7, "=": 0.7, "-": 1 / 0.7 };
const PANS = {
  ArrowLeft: { x: -0.2 },
  ArrowRight: { x: 0.2 },
  ArrowDown: { y: -0.2 },
  ArrowUp: { y: 0.2 },
};

export function steer(plot, event) {
  const zoom = ZOOMS[event.key];
  const pan = event.shiftKey ? PANS[event.key] : undefined;
  // With these keys held, + and − belong to the browser's own zoom.
  if (event.ctrlKey || event.metaKey || !(zoom || pan || event.key === "0")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "0") return plot.zoomTo(null);
  const ranges = plot.ranges().map(([name, [low, high]]) => {
    if (plot.graph.layout[name].fixedrange) return [name, [low, high]];
    const middle = (low + high) / 2 + (pan?.[name[0]] ?? 0) * (high - low);
    const half = ((zoom ?? 1) * (high - low)) / 2;
    return [name, [middle - half, middle + half]];
  });
  plot.zoomTo(ranges);
  plot.redraw();
}
