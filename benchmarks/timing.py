"""Timing two ways of doing the same work, and printing the result as a Markdown table."""

import statistics
import time

import numpy as np

from clustering_ui.shell.warm_up import compile_kernels

BUDGET_SECONDS = 2.0
SKLEARN = "scikit-learn"

_worse = []


def timed(work):
    """The median seconds of up to seven calls, and the last result. Slow work runs once."""
    seconds = []
    while len(seconds) < 7 and sum(seconds) < BUDGET_SECONDS:
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    # The first call of quick work may include importing or compiling.
    return statistics.median(seconds[1:] or seconds), result


def heading(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ms(seconds):
    return f"{1000 * seconds:,.0f} ms" if seconds >= 0.01 else f"{1000 * seconds:.1f} ms"


def no_higher(name, slack):
    """A comparison of costs, which ours passes when at most the share `slack` above the peer's."""

    def compare(ours, theirs):
        excess = (ours - theirs) / abs(theirs)
        return f"{name} {excess:+z.2%}", excess <= slack

    return compare


def same(ours, theirs, slack=1e-6):
    difference = np.abs(np.subtract(ours, theirs, dtype=float)).max()
    return f"differ by {difference:.0e}" if difference else "equal", difference <= slack


def race(work, peer_name, peer, ours, compare):
    """Time both. `compare(our result, peer's result)` says how they differ, and if ours will do."""
    our_seconds, our_result = timed(ours)
    peer_seconds, peer_result = timed(peer)
    answers, as_good = compare(our_result, peer_result)
    row(
        work,
        peer_name,
        ms(peer_seconds),
        ms(our_seconds),
        f"{peer_seconds / our_seconds:.1f}×",
        answers,
    )
    if not as_good:
        _worse.append(work)


def run_races(groups, names=()):
    """Run the named groups of races, or all. Fails if any answer of ours was the worse."""
    compile_kernels()
    heading("Work", "Peer", "Peer's time", "Ours", "Speed-up", "Answers")
    for group in groups:
        if not names or group.__name__ in names:
            group()
    if _worse:
        raise SystemExit("Worse answers than the peer's: " + "; ".join(_worse))
