"""What the browser stores is checked on reading, and the hand-in keeps text as text."""

import json

import pytest

from clustering_ui.lessons.catalogue import LESSONS
from clustering_ui.lessons.hand_in import hand_in
from clustering_ui.lessons.progress import Progress, Record

LAB = LESSONS["lab1"]
FIRST, SECOND = LAB.steps[:2]
SOLVED = Record("solved", "a <guess>", "212", "http://localhost:8501/kmeans?k=4&v=1", 2, 1)


def test_a_record_survives_writing_and_reading():
    assert Record.read(SOLVED.write()) == SOLVED
    assert SOLVED.query == {"k": "4", "v": "1"}


@pytest.mark.parametrize(
    "change",
    [
        {"status": "won"},
        {"status": ["solved"]},
        {"tries": -1},
        {"tries": "2"},
        {"hints": 10**9},
        {"given": "x" * 401},
        {"given": "\ud800"},
        {"link": "javascript:alert(1)"},
        {"link": "http://localhost/" + "x" * 12_000},
        {"marks": 100},
    ],
)
def test_a_damaged_record_is_dropped(change):
    assert Record.read(json.dumps(vars(SOLVED) | change)) is None


@pytest.mark.parametrize("text", [None, 3, "", "[]", "null", '{"status": "solv', "[" * 15_000])
def test_what_is_no_record_is_dropped(text):
    assert Record.read(text) is None


def test_a_change_outlives_reports_until_the_browser_has_saved_it():
    progress = Progress()
    progress.update(SECOND, hints=1)
    progress.hear({"entries": {FIRST.key: SOLVED.write(), "lab9/x": SOLVED.write()}, "saved": []})
    assert (progress[FIRST], progress[SECOND]) == (SOLVED, Record("started", hints=1))
    assert list(progress.stored) == [FIRST.key]
    assert progress.resume(LAB) is SECOND

    # Saved, and then erased by another tab.
    progress.hear({"entries": {}, "saved": [progress.unsaved[SECOND.key][0]]})
    assert not progress.has_started(LAB)


def test_a_click_before_the_browser_has_reported_erases_nothing():
    progress = Progress()
    progress.update(FIRST, hints=1)
    progress.hear({"entries": {FIRST.key: SOLVED.write()}, "saved": []})
    assert (progress[FIRST], progress.unsaved) == (SOLVED, {})


def test_starting_again_erases_one_lesson_only():
    other = LESSONS["lab2"]
    progress = Progress({FIRST.key: SOLVED, other.steps[0].key: SOLVED})
    progress.forget(LAB)
    assert (progress.n_done(LAB), progress.n_done(other)) == (0, 1)


def test_the_hand_in_lists_started_lessons_and_escapes_what_was_typed():
    text = hand_in(Progress({FIRST.key: SOLVED, SECOND.key: Record("shown")}), "<i>Ann")
    assert "hand-in: &lt;i&gt;Ann" in text
    assert "a &lt;guess&gt;" in text
    assert '<a href="http://localhost:8501/kmeans?k=4&amp;v=1">' in text
    assert "1 of 12 solved" in text
    assert text.count("Not started") == len(LAB.steps) - 2
    assert "Lab 2" not in text
