"""The one player: Play, steps both ways, a scrubber, the sentence and the pseudocode."""

from collections.abc import Hashable, Sequence

from clustering_ui.figures.figure import Figure
from clustering_ui.figures.story import Story
from clustering_ui.session import state
from clustering_ui.widgets.mount import Gesture, Listener, mount


def player(
    story: Story | None,
    subject: Hashable,
    *,
    heights: Sequence[int] = (450, 170),
    on_gesture: Listener | None = None,
    gestures: Sequence[str] = ("click",),
    overlays: Sequence[Figure] = (),
    ending: Figure | None = None,
    stay_at_start: bool = False,
    draggable: bool = True,
) -> None:
    """Play `story` from the state's `step`. `heights` has one entry for each figure of a frame.

    When a control changes the story of the same `subject` (the data's recipe), a player resting at
    either end goes to the new result, unless it is at the start and told to `stay_at_start`.

    `overlays[i]` adds its traces, shapes and handles to figure i of every frame, and `ending` to
    the last main figure. Gestures are those of `chart`, with the `figure` and `step` they are on.
    Handles are left out unless `draggable`.
    """
    tab = state.current()
    if story is not None:
        _follow(tab, story, subject, stay_at_start)

    def hear(gesture: Gesture) -> None:
        if gesture.get("type") == "step":
            tab["step"] = max(0, int(gesture["step"]))
        elif on_gesture:
            on_gesture(gesture)

    props = {
        "story": None if story is None else story.encoded,
        "step": tab["step"],
        "heights": list(heights),
        "gestures": list(gestures) if on_gesture else [],
        "draggable": draggable,
        "overlays": [overlay.encoded for overlay in overlays],
        "ending": None if ending is None else ending.encoded,
    }
    mount("player", "player", props, hear)


def _follow(tab: state.State, story: Story, subject: Hashable, stay_at_start: bool) -> None:
    last, before = len(story.frames) - 1, tab.watching
    tab.watching = subject, hash(story.encoded), last
    if before is None or before == tab.watching:
        return
    at_start = tab["step"] == 0
    if (at_start and before[0] == subject and not stay_at_start) or (
        not at_start and tab["step"] >= before[2]
    ):
        tab.values["step"] = last
