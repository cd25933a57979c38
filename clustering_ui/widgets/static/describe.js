// A figure in words, for people who cannot see it.

const KINDS = { bar: "Bar chart", heatmap: "Heatmap", image: "Picture", box: "Box plot" };

const axisTitle = (axis) => axis?.title?.text?.replace(/<[^>]*>/g, "");

/** Reads only a figure's words, never its points: this runs on every slider move.
 * A figure in a player that has no caption is described by its step's `sentence`.
 */
export function describe({ title, caption, sentence, data, layout }) {
  const [x, y] = [axisTitle(layout.xaxis), axisTitle(layout.yaxis)];
  const kind = KINDS[data[0].type] ?? (data[0].mode === "markers" ? "Scatter plot" : "Plot");
  const axes = (y ? ` of ${y}` : "") + (x ? ` against ${x}` : "");
  return [title, kind + axes, caption || sentence].filter(Boolean).join(". ");
}
