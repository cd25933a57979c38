"""Timing two ways of doing the same work, and printing the result as a Markdown table."""

import statistics
import time

BUDGET_SECONDS = 2.0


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


def race_heading():
    heading("Work", "Peer", "Peer's time", "Ours", "Speed-up", "Answers")


def race(work, peer_name, peer, ours, compare):
    """Time both, and let `compare(our result, peer's result)` say how the answers differ."""
    our_seconds, our_result = timed(ours)
    peer_seconds, peer_result = timed(peer)
    ratio = f"{peer_seconds / our_seconds:.1f}×"
    row(work, peer_name, ms(peer_seconds), ms(our_seconds), ratio, compare(our_result, peer_result))
