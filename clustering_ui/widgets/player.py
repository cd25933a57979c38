"""The one player: Play, steps both ways, a scrubber, the sentence and the pseudocode."""

from collections.abc import Callable, Hashable, Sequence

from clustering_ui.figures.figure import Figure
from clustering_ui.figures.story import Story
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.settings import DATA_SLUGS, Settings
from clustering_ui.settings.shared import LAST_STEP
from clustering_ui.widgets.mount import Gesture, Listener, mount


def player(
    story: Story | None,
    told_from: Callable[[Settings], Hashable],
    *,
    heights: Sequence[int] = (450, 170),
    on_gesture: Listener | None = None,
    gestures: Sequence[str] = ("click",),
    overlays: Sequence[Figure] = (),
    ending: Figure | None = None,
    stays_at_start: Callable[[Settings], bool] = lambda _: False,
    draggable: bool = True,
) -> None:
    """Play `story` from the setting `step`. `heights` has one entry for each figure of a frame.

    `told_from` gives all that the story depends on besides the data. When a control changes that,
    a player resting at either end goes to the new result, unless it `stays_at_start`.

    `overlays[i]` adds its traces, shapes and handles to figure i of every frame, and `ending` to
    the last main figure. Gestures are those of `chart`, with the `figure` and `step` they are on.
    Handles are left out unless `draggable`.
    """
    tab, last = current_tab(), LAST_STEP if story is None else len(story.frames) - 1

    def follow_up(before: Settings, after: Settings) -> Settings:
        step = before["step"]
        if after["step"] != step:
            return after
        same_data = all(before[slug] == after[slug] for slug in (*DATA_SLUGS, "points"))
        changed = not same_data or told_from(before) != told_from(after)
        leaves_start = step == 0 and same_data and not stays_at_start(after)
        if changed and (step >= last or leaves_start):
            return after.choose({"step": LAST_STEP})
        return after

    def hear(gesture: Gesture) -> None:
        if gesture.get("type") == "step":
            tab.choose(step=max(0, min(LAST_STEP, int(gesture["step"]))))
        elif on_gesture:
            on_gesture(gesture)

    tab.screen.follow_up = follow_up
    tab.depends_on("step")
    props = {
        "story": None if story is None else story.encoded,
        "step": tab.settings["step"],
        "heights": list(heights),
        "gestures": list(gestures) if on_gesture else [],
        "draggable": draggable,
        "overlays": [overlay.encoded for overlay in overlays],
        "ending": None if ending is None else ending.encoded,
    }
    mount("player", "player", props, hear)
