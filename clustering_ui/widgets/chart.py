"""The one kind of chart. It redraws in place, so zoom survives and nothing blinks."""

from collections.abc import Sequence

from clustering_ui.figures.figure import Figure
from clustering_ui.widgets.mount import Listener, mount


def chart(
    key: str,
    figure: Figure | None,
    height: int = 300,
    *,
    on_gesture: Listener | None = None,
    gestures: Sequence[str] = ("click",),
    link: str | None = None,
) -> None:
    """Show `figure` in a plot `height` pixels high. None holds its place while it is computed.

    `on_gesture` hears the `gestures` asked for:

    - "click": `x`, `y`, and `row`, the `customdata` of the nearest marker if one is close;
    - "select": `rows`, the `customdata` inside a lasso or box;
    - "drag", whenever the figure has handles: `index`, `x`, `y` and `settled`.

    Charts with the same `link` zoom together.
    """
    props = {
        "figure": None if figure is None else figure.encoded,
        "height": height,
        "gestures": list(gestures) if on_gesture else [],
        "draggable": on_gesture is not None,
        "link": link,
    }
    mount("chart", key, props, on_gesture)
