"""The window while it trains at full speed, beside well-used pyqtgraph items."""

import numpy as np
import psutil

from benchmarks.common import heading, ms, row, wide_table
from benchmarks.harness import open_window, peer_frame_cost, settle, spin, watch
from logit_gui.core.lesson import Lesson
from logit_gui.core.points import Points
from logit_gui.core.settings import Settings
from logit_gui.files.bundled import load_sample
from logit_gui.files.opening import from_arrays
from logit_gui.studio.editing import edits

SIX_RATES = [{"rate": rate} for rate in (0.001, 0.01, 0.1, 1, 3, 10)]


def play(window, seconds=3.0):
    studio = window.session.studio
    studio.look(speed="max")
    settle(window)
    studio.play()
    watched = watch(window, seconds)
    studio.pause()
    return watched


def many_classes():
    """Lessons by their titles."""
    y = np.arange(10_000) % 10
    centres = np.column_stack([np.cos(y * np.pi / 5), np.sin(y * np.pi / 5)]) * (2 + y % 2)[:, None]
    drawn = Points.of(centres + np.random.default_rng(0).normal(0, 0.5, centres.shape), y, 10)
    digits, names, _ = load_sample("digits", 0, 0, 0)
    return {
        "The digits": Lesson.of(digits, Settings(steps=10**14), names),
        "Ten drawn classes, 10,000 points": Lesson.of(drawn, Settings(steps=10**14, scale=False)),
        "Four classes, 6 features, 300,000 points": from_arrays(
            *wide_table(300_000, 6, 4), {"steps": 10**14}
        ),
    }


def report(title, watched, *more):
    row(title, f"{watched.rate:.0f}", ms(watched.stall), ms(watched.cost), *more)


def main():
    columns = ("Frames a second", "Longest stall", "GUI thread a frame")
    heading("Playing at full speed", "Points", *columns, "pyqtgraph alone", "Ours ÷ that", "Memory")
    for rows in (1_000_000, 100_000, 10_000, 1000, 200, 20):
        with open_window(rows) as window:
            watched = play(window, 5)
            memory = psutil.Process().memory_info().rss
        cost = peer_frame_cost(rows, 30 if rows < 100_000 else 5) if rows < 1_000_000 else None
        peer = (ms(cost), f"{watched.cost / cost:.2f}") if cost else ("not run", "")
        report(f"{rows:,}", watched, *peer, f"{memory / 1e6:.0f} MB")

    heading("Playing at full speed with more on screen", "Work", *columns)
    for rows in (200, 100_000):
        with open_window(rows) as window:
            window.session.studio.commit(edits.race(window.session.studio.moment, SIX_RATES))
            report(f"Six runs, {rows:,} points", play(window))
    with open_window(1000, degree=6) as window:
        report("Degree 6, 1,000 points", play(window))
    for title, lesson in many_classes().items():
        with open_window(None, lesson) as window:
            report(title, play(window))
            window.session.studio.look(tab="weights")
            report(f"{title}, with their weights", play(window))
    for rows in (1000, 100_000):
        for tab in ("landscape", "maths", "metrics", "weights", "points"):
            with open_window(rows) as window:
                window.session.studio.look(tab=tab)
                report(f"The {tab} panel, {rows:,} points", play(window))

    with open_window(1000) as window:
        spin(1)
        before = sum(psutil.Process().cpu_times()[:2])
        spin(3)
        print(f"\nPaused for 3 s: {ms(sum(psutil.Process().cpu_times()[:2]) - before)} of CPU.")
