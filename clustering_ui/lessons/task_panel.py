"""The open step's task, pinned beside every page: what to do, the check and the explanation."""

import streamlit as st

from clustering_ui.lessons import marking, moving, progress
from clustering_ui.lessons.catalogue import LESSONS, Step
from clustering_ui.lessons.moving import LESSONS_PAGE
from clustering_ui.lessons.progress import LONGEST_TEXT, MOST_TRIES, Record
from clustering_ui.session import state
from clustering_ui.session.sharing import share_link
from clustering_ui.settings.links import write_query
from clustering_ui.text import for_markdown
from clustering_ui.widgets import drawing_board
from clustering_ui.widgets.mount import mount
from clustering_ui.widgets.panel import job, panel

# The attempt that is being marked with its link, and the step whose answer could not be read.
PENDING, UNREAD = "lesson-attempt", "lesson-unread"
PINNED = "lesson-pinned"
LONGEST_ANSWER = 30


def pin_task(page: str) -> None:
    """Show the task, if a step is open, on the page whose URL path is `page`."""
    tab = state.current()
    step = None if page == LESSONS_PAGE else moving.current_step(tab)
    just_opened = st.session_state.get(PINNED) is not step
    st.session_state[PINNED] = step
    if step is None:
        return
    if just_opened:
        st.session_state[drawing_board.OPEN] = bool(step.sample) and "data" not in tab.hidden
    with st.sidebar, st.container(key="task"):
        task(step, page)
    target = step.scroll_to if page == step.page else ""
    mount("task", "task-bar", {"step": step.recipe, "text": step.do, "target": target})


@panel
def task(step: Step, page: str) -> None:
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
    """Sliders rerun only their own panel, so the state is read here, at the press."""
    tab, given = state.current(), (st.session_state.get(key) or "").strip()
    readable = step.goal or (given if step.choices else marking.readings(given))
    st.session_state[UNREAD] = None if readable else step.recipe
    if readable:
        query = tuple(sorted(write_query(tab.values).items())) if step.goal else ()
        attempt = marking.Attempt(step.recipe, given, query)
        st.session_state[PENDING] = attempt, share_link(tab, page)


def _collect_outcome(step: Step) -> bool:
    """Record the pending attempt once it is marked. True while that is still under way."""
    attempt, link = st.session_state.get(PENDING) or (None, "")
    if attempt is None or attempt.step != step.recipe:
        return False
    try:
        outcome = job(marking.mark, attempt)
    except Exception:
        # Left pending, it would fail every rerun before Leave and Check were drawn.
        del st.session_state[PENDING]
        raise
    if outcome is None:
        return True
    del st.session_state[PENDING]
    done = progress.current()
    done.update(
        step,
        status="solved" if outcome.won else "tried",
        given=(outcome.remark or attempt.given)[:LONGEST_TEXT],
        link=link,
        tries=min(MOST_TRIES, done[step].tries + 1),
    )
    return False


def _feedback(step: Step, record: Record) -> None:
    given = for_markdown(record.given)
    if st.session_state.get(UNREAD) == step.recipe and not record.is_done:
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
    tab, following = state.current(), LESSONS[step.lesson].after(step)
    if record.is_done:
        label, query = ("Next task", following.place) if following else ("Finish", {})
        moving.main_link(LESSONS_PAGE, label, query)
    with st.container(horizontal=True, vertical_alignment="center", key="task-footer"):
        moving.link_to(LESSONS_PAGE, "Lesson", step.place)
        if page != step.page:
            moving.link_to(step.page, "Reset the page", step.query)
        elif st.button("Reset the page", type="tertiary"):
            tab.open(step.query)
            st.rerun()
        if st.button("Leave", type="tertiary"):
            tab.reset("lesson", "task", "hide")
            st.rerun()
