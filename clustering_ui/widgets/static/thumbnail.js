// Shows the hovered point's own picture, for figures whose `meta.thumbnails` has one per row.

import { add } from "./dom.js";

export function showThumbnails(plot) {
  let canvas;
  plot.graph.on("plotly_hover", ({ points: [point] }) => {
    const ink = plot.figure.layout.meta?.thumbnails?.[point.customdata];
    if (!ink) return;
    const side = Math.sqrt(ink.length);
    canvas ??= add(plot.frame, "canvas", { className: "thumbnail", width: side, height: side });
    const pixels = Uint8ClampedArray.from(
      [...ink].flatMap((v) => [255 - v, 255 - v, 255 - v, 255]),
    );
    canvas.getContext("2d").putImageData(new ImageData(pixels, side), 0, 0);
    canvas.dataset.row = point.customdata;
    canvas.hidden = false;
  });
  plot.graph.on("plotly_unhover", () => canvas && (canvas.hidden = true));
}
