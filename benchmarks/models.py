"""Each kind of model through the API, the command line and a window that has only just opened."""

import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np

import logit_gui
from benchmarks.common import best_time, heading, ms, row, wide_table

# The columns, the classes, our options and those of scikit-learn's SGD.
MODELS = {
    "Two features": (2, 2, {}, {}),
    "Adam, degree 3": (2, 2, {"optimizer": "adam", "degree": 3}, None),
    "Balanced classes": (2, 2, {"class_weight": "balanced"}, {"class_weight": "balanced"}),
    "Hinge loss": (2, 2, {"loss": "hinge", "l2": 0.01}, None),
    "Newton, 8 features": (8, 2, {"optimizer": "newton", "steps": 10}, None),
    "25 features, L1": (25, 2, {"l1": 0.01}, None),
    "25 features": (25, 2, {}, {}),
    "6 features, 4 classes": (6, 4, {}, {}),
}

_WINDOW = """
import os, sys
from benchmarks.harness import spin, until
from logit_gui.files.lessons import lesson_file
from logit_gui.ui.app import guarded
from logit_gui.ui.base.application import application
from logit_gui.ui.window.main_window import Window
from pathlib import Path
application()
window = Window(lesson_file.load(Path(sys.argv[1])), "light", "en")
window.show()
studio = window.session.studio
with guarded(window):
    spin(0.5)
    studio.play()
    first = until(lambda: studio.frame().shot.step)
    studio.pause()
    studio.look(tab="rate-map")
    print(first, until(lambda: studio.frame().rate_map), flush=True)
    os._exit(0)
"""


def ours(X, y, options):
    fit = logit_gui.train(X, y, **options)
    return fit.loss, fit.status, fit.optimum


def scikit_learn(X, y, options):
    from sklearn.linear_model import LogisticRegression, SGDClassifier
    from sklearn.preprocessing import scale

    X, steps = scale(X), 10_000
    sgd = {"penalty": None, "learning_rate": "constant", "eta0": 0.1, "tol": None}
    SGDClassifier("log_loss", max_iter=max(1, steps // len(y)), **sgd, **options).fit(
        X[:steps], y[:steps]
    )
    LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12, **options).fit(X, y)


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, timeout=120).stdout


def cells(folder, rows, columns, classes, options, peer):
    X, y = wide_table(rows, columns, classes)
    mine = best_time(lambda: ours(X, y, options), 4)
    theirs = peer is not None and best_time(lambda: scikit_learn(X, y, peer), 3)
    path, lesson = folder / "table.csv", folder / "lesson.logit"
    np.savetxt(path, np.column_stack([X, y]), "%.6g", ",")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    fit = ("-m", "logit_gui", "fit", path, "--features", "all", "--label", columns + 1, *flags)
    command = best_time(lambda: python(*fit), 1)
    python(*fit, "--steps=0", "--save", lesson)
    window = map(float, python("-c", _WINDOW, lesson).split())
    return ms(mine), f"{theirs / mine:.1f}×" if theirs else "", ms(command), *map(ms, window)


def main():
    warnings.simplefilter("ignore")
    titles = ("`train`", "scikit-learn ÷ that", "`fit`", "First step", "First rate map")
    heading("Each model", "Model", "Points", *titles)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LOGIT_GUI_HOME"] = folder
        for title, model in MODELS.items():
            for rows in (170, 60_000):
                row(title, f"{rows:,}", *cells(Path(folder), rows, *model))
