"""The Python API, beside scikit-learn and vectorised numpy."""

import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression, SGDClassifier

import logit_gui
from benchmarks.common import SIZES, best_time, heading, ms, row, table, wide_table

RATES = np.logspace(-3, 1, 256)


def scikit_learn(X, y, rate, epochs):
    options = {"penalty": None, "learning_rate": "constant", "eta0": rate, "tol": None}
    SGDClassifier("log_loss", max_iter=epochs, **options).fit(X, y)


def numpy_sweep(X, y, steps):
    columns, weights = np.column_stack([np.ones(len(y)), X]), np.zeros((3, len(RATES)))
    for _ in range(steps):
        errors = 1 / (1 + np.exp(-(columns @ weights))) - y[:, None]
        weights -= RATES * (columns.T @ errors) / len(y)


def compare(title, ours, theirs, repeats=5):
    mine, peer = best_time(ours, repeats + 1), best_time(theirs, repeats)
    row(title, ms(mine), ms(peer), f"{peer / mine:.1f}×")


def single_point(rows, steps):
    X, y = table(rows)
    compare(
        f"{rows:,} points, {steps:,} steps",
        lambda: logit_gui.train(X, y, steps=steps, scale=False).loss,
        lambda: scikit_learn(X, y, 0.1, steps // rows),
    )


def wider(rows, columns, classes, steps):
    X, y = wide_table(rows, columns, classes)
    compare(
        f"{columns} features × {classes} classes, {rows:,} points",
        lambda: logit_gui.train(X, y, rate=0.01, steps=steps, scale=False).loss,
        lambda: scikit_learn(X, y, 0.01, steps // rows),
        repeats=3,
    )


def optimum(X, y):
    compare(
        f"{X.shape[1]} features × {y.max() + 1} classes, {len(y):,} points",
        lambda: logit_gui.train(X, y, steps=0).optimum,
        lambda: LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X, y),
        repeats=30 if len(y) < 5000 else 7,
    )


def main():
    warnings.simplefilter("ignore")
    heading("Shuffled single-point SGD", "Work", "`train`", "`SGDClassifier.fit`", "Ratio")
    single_point(200, 10_000)
    for rows in (20, 200, 1000, 10_000, 100_000, 1_000_000):
        single_point(rows, 5_000_000)
    wider(1500, 2, 3, 3_000_000)
    wider(1500, 5, 2, 3_000_000)
    wider(1500, 10, 2, 3_000_000)
    wider(1500, 30, 2, 3_000_000)
    wider(1500, 50, 2, 3_000_000)
    wider(1500, 64, 10, 300_000)
    wider(5000, 784, 10, 100_000)

    heading("256 rates at 200 points", "Work", "`sweep`", "Peer", "Ratio")
    X, y = table(200)
    compare(
        "20,000 single-point steps, beside a loop over `SGDClassifier`",
        lambda: logit_gui.sweep(X, y, RATES, steps=20_000, scale=False),
        lambda: [scikit_learn(X, y, rate, 100) for rate in RATES],
        repeats=3,
    )
    compare(
        "1,000 full-batch steps, beside vectorised numpy",
        lambda: logit_gui.sweep(X, y, RATES, steps=1000, batch="all", scale=False),
        lambda: numpy_sweep(X, y, 1000),
    )

    heading("The optimum", "Work", "`fit.optimum`", "`LogisticRegression`, Newton", "Ratio")
    for rows in SIZES:
        optimum(*table(rows))
    for shape in ((300, 13, 2), (4000, 9, 2), (90_000, 21, 2), (30_000, 70, 2), (40_000, 5, 3)):
        optimum(*wide_table(*shape))
