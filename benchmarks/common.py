"""Data, timing and printing that the benchmarks share."""

import time

import numpy as np

SIZES = (20, 1000, 100_000, 1_000_000)


def table(rows, seed=2718):
    """Two skewed, correlated columns on different scales, with overlapping classes."""
    random = np.random.default_rng(seed)
    first = random.gamma(6, 0.5, rows)
    second = 0.4 * first + random.standard_t(8, rows)
    y = (1.3 * first - 1.1 * second - 2.5 + random.logistic(size=rows) > 0).astype(int)
    return np.column_stack([first, second]), y


def wide_table(rows, columns, classes):
    random = np.random.default_rng(rows + columns)
    X = random.normal(size=(rows, columns))
    scores = X @ random.normal(size=(columns, classes)) / columns**0.5
    return X, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


def best_time(work, repeats=5):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def heading(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.02 else 0}f} ms"
