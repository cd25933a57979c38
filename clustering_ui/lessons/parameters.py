"""Where a student is in the lessons."""

from clustering_ui.lessons.catalogue import LESSONS, STEPS
from clustering_ui.settings.parameter import Choice, Coded
from clustering_ui.settings.table import declare


def _read_task(text: str) -> str:
    if all(step.id != text for step in STEPS.values()):
        raise ValueError("the name of a lesson's step")
    return text


declare(
    {
        "lesson": Choice(
            "Lesson",
            "The lesson that is open.",
            None,
            per_data=False,
            options={name: lesson.title for name, lesson in LESSONS.items()},
        ),
        "task": Coded("task", "The lesson's step.", None, per_data=False, read=_read_task),
    }
)
