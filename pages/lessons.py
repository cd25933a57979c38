"""The labs and challenges: choose one, read a step, predict, and hand in the answers."""

from functools import partial

import streamlit as st

from clustering_ui.lessons import moving, progress
from clustering_ui.lessons.catalogue import LESSONS, SKIPPED
from clustering_ui.lessons.hand_in import hand_in
from clustering_ui.lessons.lesson import Lesson, Step
from clustering_ui.session.address import open_link
from clustering_ui.session.tab import current_tab
from clustering_ui.text import for_markdown
from clustering_ui.widgets.binding import bound, download, keyed
from clustering_ui.widgets.panel import panel

ICONS = {"solved": "check_circle", "shown": "visibility", "tried": "pending"}

tab, done = current_tab(), progress.current()


def card(lesson: Lesson) -> None:
    n_steps, n_done = len(lesson.steps), done.n_done(lesson)
    st.header(lesson.title, anchor=False)
    st.markdown(lesson.about)
    st.space("stretch")
    st.caption(f"{n_done} of {n_steps} done · about {lesson.minutes} minutes")
    verb = "Review" if n_done == n_steps else "Continue" if done.has_started(lesson) else "Start"
    st.button(
        f"{verb} {lesson.short_title}",
        key=f"open-{lesson.id}",
        type="primary",
        on_click=partial(open_link, tab),
        args=(done.resume(lesson).place,),
    )


def hand_in_controls(lessons: list[Lesson]) -> None:
    started = [lesson for lesson in lessons if done.has_started(lesson)]
    name = bound("student", done.student, partial(setattr, done, "student"))
    st.text_input("Your name, for the hand-in", max_chars=80, live="100ms", **name)
    with st.container(horizontal=True):
        download(
            "Download hand-in",
            lambda: hand_in(done, done.student.strip()),
            "clustering-lab-hand-in.html",
            key="hand-in",
            disabled=not (done.student.strip() and any(map(done.has_started, LESSONS.values()))),
        )
        with st.popover("Start again", disabled=not started):
            st.markdown("This erases your answers from this browser, and cannot be undone.")
            for lesson in started:
                label = f"Erase {lesson.short_title}"
                st.button(label, key=f"erase-{lesson.id}", on_click=done.forget, args=(lesson,))


def overview() -> None:
    for problem in SKIPPED:
        st.warning(for_markdown(f"A lesson was skipped. {problem}"), icon=":material/error:")
    with st.container(key="lesson-cards"):
        st.markdown(
            "In each step you **predict**, **try** it on a live page, and **check** your answer. "
            "Your progress stays in this browser."
        )
        grid = st.grid(3, min_column_width=290, gap="small", key="cards")
        for lesson in LESSONS.values():
            with grid.cell(), st.container(border=True, height="stretch"):
                card(lesson)
        with grid.cell(), st.container(border=True, height="stretch"):
            st.header("Hand in", anchor=False)
            st.markdown("One file with your answers, and a link to the page behind each.")
            hand_in_controls(list(LESSONS.values()))


def outline(lesson: Lesson, current: Step) -> None:
    st.button(
        "All lessons",
        type="tertiary",
        icon=":material/arrow_back:",
        on_click=partial(open_link, tab),
        args=({},),
    )
    st.header(lesson.title, anchor=False)
    with st.container(key="steps"):
        for place, step in enumerate(lesson.steps, 1):
            status = done[step].status
            remark = f" · {progress.STATUSES[status].lower()}" if status in ICONS else ""
            st.button(
                f"{place}\\. {step.title}{remark}",
                key=f"step-{step.id}",
                type="secondary" if step is current else "tertiary",
                icon=f":material/{ICONS.get(status, 'radio_button_unchecked')}:",
                width="stretch",
                on_click=partial(open_link, tab),
                args=(step.place,),
            )
    hand_in_controls([lesson])


def brief(lesson: Lesson, step: Step) -> None:
    record, key = done[step], f"guess-{lesson.id}-{step.id}"
    st.caption(f"{lesson.position(step)} · about {step.minutes} minutes")
    st.header(step.title, anchor=False)
    st.markdown(step.intro)
    if step.predict:
        guess = record.prediction if record.prediction in step.guesses else None
        with st.container(border=True):
            st.radio(
                f"**Predict.** {step.predict}",
                step.guesses,
                index=None if guess is None else step.guesses.index(guess),
                disabled=bool(record.tries),
                **keyed(key, guess, lambda chosen: done.update(step, prediction=chosen or "")),
            )
    moving.main_link(step.page, "Try it", tab.kept(moving.WorkSoFar).queries.get(step, step.query))
    if record.link:
        moving.link_to(step.page, "Reopen my last answer", record.query | step.place)


@panel
def lessons() -> None:
    if tab.settings["lesson"] is None:
        overview()
    else:
        lesson = LESSONS[tab.settings["lesson"]]
        step = moving.current_step(tab.settings) or done.resume(lesson)
        left, right = st.container(key="lesson").columns([1, 2], gap="large")
        with left, st.container(key="outline"):
            outline(lesson, step)
        with right, st.container(key="brief"):
            brief(lesson, step)
    progress.keep_in_browser()


lessons()
