"""The hand-in: one HTML file with a student's predictions, answers and links to their states."""

from html import escape

from clustering_ui.html_tables import Cell, Row, table_html
from clustering_ui.lessons.catalogue import LESSONS
from clustering_ui.lessons.lesson import Lesson, Step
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
    rows = (_row(n, step, progress[step]) for n, step in enumerate(lesson.steps, 1))
    return (
        f"<h2>{escape(lesson.title)}</h2><p>{solved} of {len(lesson.steps)} solved.</p>"
        + table_html(_COLUMNS, rows)
    )


def _row(place: int, step: Step, record: Record) -> Row:
    effort = f"{count(record.tries, 'check')}, {count(record.hints, 'hint')}"
    return (
        f"{place}. {step.title}",
        Cell(record.prediction, step.predict if record.prediction else ""),
        Cell(record.given, step.ask if record.given else ""),
        Cell(STATUSES[record.status], effort if record.status else ""),
        Cell("Open", link=record.link) if record.link else "",
    )
