"""The open step's task, pinned beside every page: what to do, the check and the explanation."""

from dataclasses import dataclass

import streamlit as st

from clustering_ui.lessons import marking, moving, progress
from clustering_ui.lessons.catalogue import LESSONS
from clustering_ui.lessons.lesson import Step
from clustering_ui.lessons.moving import LESSONS_PAGE
from clustering_ui.lessons.progress import LONGEST_TEXT, MOST_TRIES, Record
from clustering_ui.session.address import open_link
from clustering_ui.session.sharing import share_link, shared_query
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.links import write_query
from clustering_ui.text import for_markdown
from clustering_ui.widgets.drawing_board import Board
from clustering_ui.widgets.mount import mount
from clustering_ui.widgets.panel import job, panel

LONGEST_ANSWER = 30


@dataclass
class Task:
    pinned: Step | None = None
    # The attempt that is being marked, and a link to the page as it was then.
    attempt: marking.Attempt | None = None
    link: str = ""
    # The step whose last answer could not be read.
    unreadable: Step | None = None


def pin_task(page: str) -> None:
    """Show the task, if a step is open, on the page whose URL path is `page`."""
    tab = current_tab()
    step = None if page == LESSONS_PAGE else moving.current_step(tab.settings)
    before, tab.kept(Task).pinned = tab.kept(Task).pinned, step
    if step is None:
        return
    if step is not before:
        tab.kept(Board).is_open = bool(step.sample) and "data" not in tab.settings.hidden

    def keep_work() -> None:
        tab.kept(moving.WorkSoFar).queries[step] = write_query(tab.settings.chosen)

    if page == step.page:
        tab.screen.on_leave["task"] = keep_work
    with st.sidebar, st.container(key="task"):
        task_panel(step, page)
    target = step.scroll_to if page == step.page else ""
    mount("task", "task-bar", {"step": step.key, "text": step.do, "target": target})


@panel
def task_panel(step: Step, page: str) -> None:
    lesson, marking_now = LESSONS[step.lesson], _collect_outcome(step)
    record = progress.current()[step]
    st.caption(f"{lesson.short_title} · {lesson.position(step)}")
    st.header(step.title, anchor=False)
    st.markdown(for_markdown(step.do))
    with st.container(key="task-answer"):
        if page != step.page:
            moving.link_to(step.page, "Back to this task's page")
        if not record.is_done:
            _ask(step, page)
    with st.container(key="feedback"):
        if marking_now:
            st.markdown("Checking…")
        else:
            _feedback(step, record)
    with st.container(key="task-help"):
        if not record.is_done:
            _help(step, record)
    _footer(step, record, page)
    progress.keep_in_browser()


def _ask(step: Step, page: str) -> None:
    key = f"answer-{step.lesson}-{step.id}"
    with st.form(f"form-{key}", border=False):
        if step.choices:
            st.radio(step.ask, list(step.choices.values()), index=None, key=key)
        elif step.ask:
            st.text_input(step.ask, key=key, max_chars=LONGEST_ANSWER, autocomplete="off")
        st.form_submit_button(
            "Check", type="primary", width="stretch", on_click=_submit, args=(step, page, key)
        )


def _submit(step: Step, page: str, key: str) -> None:
    """Sliders rerun only their own panel, so the settings are read here, at the press."""
    tab, given = current_tab(), (st.session_state.get(key) or "").strip()
    readable = step.goal or (given if step.choices else marking.readings(given))
    task = tab.kept(Task)
    task.unreadable = None if readable else step
    if readable:
        query = tuple(shared_query(tab).items()) if step.goal else ()
        task.attempt, task.link = marking.Attempt(step.key, given, query), share_link(tab, page)


def _collect_outcome(step: Step) -> bool:
    """Record the pending attempt once it is marked. True while that is still under way."""
    task = current_tab().kept(Task)
    attempt = task.attempt
    if attempt is None or attempt.step != step.key:
        return False
    try:
        outcome = job(marking.mark, attempt)
    except Exception:
        # Left pending, it would fail every rerun before Leave and Check were drawn.
        task.attempt = None
        raise
    if outcome is None:
        return True
    task.attempt = None
    done = progress.current()
    done.update(
        step,
        status="solved" if outcome.won else "tried",
        given=(outcome.remark or attempt.given)[:LONGEST_TEXT],
        link=task.link,
        tries=min(MOST_TRIES, done[step].tries + 1),
    )
    return False


def _feedback(step: Step, record: Record) -> None:
    given = for_markdown(record.given)
    if current_tab().kept(Task).unreadable is step and not record.is_done:
        said = "Choose an answer first." if step.choices else "Type one number, such as 12.5."
    elif record.status == "tried":
        said = f"**✗ Not yet.** {given}" if step.goal else f"**✗ Not {given}.** Look again."
    elif record.status == "solved":
        said = f"**✓ Solved.** {given}" if step.goal else "**✓ Right.**"
    else:
        said = ""
    if said:
        st.container(key="right" if record.status == "solved" else "wrong").markdown(said)
    if record.is_done:
        if record.prediction:
            st.markdown(f"You predicted: *{for_markdown(record.prediction)}*")
        st.markdown(job(marking.explanation, step) or "Working it out…")


def _help(step: Step, record: Record) -> None:
    update = progress.current().update
    for place, hint in enumerate(step.hints[: record.hints], 1):
        st.container(key=f"hint-{place}").markdown(f"**Hint {place}.** {hint}")
    with st.container(horizontal=True):
        if record.hints < len(step.hints):
            label = "Another hint" if record.hints else "Hint"
            st.button(label, on_click=update, args=(step,), kwargs={"hints": record.hints + 1})
        if record.tries:
            st.button("Show the answer", on_click=update, args=(step,), kwargs={"status": "shown"})


def _footer(step: Step, record: Record, page: str) -> None:
    tab, following = current_tab(), LESSONS[step.lesson].after(step)
    if record.is_done:
        label, query = ("Next task", following.place) if following else ("Finish", {})
        moving.main_link(LESSONS_PAGE, label, query)
    with st.container(horizontal=True, vertical_alignment="center", key="task-footer"):
        moving.link_to(LESSONS_PAGE, "Lesson", step.place)
        if page != step.page:
            moving.link_to(step.page, "Reset the page", step.query)
        elif st.button("Reset the page", type="tertiary"):
            open_link(tab, step.query)
            st.rerun()
        if st.button("Leave", type="tertiary"):
            tab.reset("lesson", "task", "hide")
            st.rerun()
