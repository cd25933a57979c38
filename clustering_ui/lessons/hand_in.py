"""The hand-in: one HTML file with a student's predictions, answers and links to their states."""

from html import escape

from clustering_ui.lessons.catalogue import LESSONS, Lesson, Step
from clustering_ui.lessons.progress import STATUSES, Progress, Record
from clustering_ui.text import count

_STYLE = (
    "body{font:15px/1.4 system-ui,sans-serif;margin:2rem auto;max-width:70rem;padding:0 1rem}"
    "table{border-collapse:collapse;width:100%}small{display:block;color:#555}"
    "th,td{border-top:1px solid #bbb;padding:.4rem .6rem;text-align:left;vertical-align:top}"
)
_COLUMNS = ("Step", "Prediction", "Answer", "Result", "State")


def hand_in(progress: Progress, student: str) -> str:
    """Every step of every lesson that has been started."""
    title = escape(f"Clustering Lab hand-in: {student}" if student else "Clustering Lab hand-in")
    parts = [_section(each, progress) for each in LESSONS.values() if progress.has_started(each)]
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{_STYLE}</style></head><body><h1>{title}</h1>{''.join(parts)}</body></html>"
    )


def _section(lesson: Lesson, progress: Progress) -> str:
    solved = sum(progress[step].status == "solved" for step in lesson.steps)
    head = "".join(f'<th scope="col">{name}</th>' for name in _COLUMNS)
    rows = "".join(_row(n, step, progress[step]) for n, step in enumerate(lesson.steps, 1))
    return (
        f"<h2>{escape(lesson.title)}</h2><p>{solved} of {len(lesson.steps)} solved.</p>"
        f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
    )


def _row(place: int, step: Step, record: Record) -> str:
    effort = f"{count(record.tries, 'check')}, {count(record.hints, 'hint')}"
    cells = (
        _cell(record.prediction, step.predict * bool(record.prediction)),
        _cell(record.given, step.ask * bool(record.given)),
        _cell(STATUSES[record.status], effort * bool(record.status)),
        f'<td><a href="{escape(record.link)}">Open</a></td>' if record.link else "<td></td>",
    )
    return f'<tr><th scope="row">{place}. {escape(step.title)}</th>{"".join(cells)}</tr>'


def _cell(text: str, small: str) -> str:
    return f"<td>{escape(text)}<small>{escape(small)}</small></td>"
