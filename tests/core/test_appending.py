import numpy as np

from logit_gui.core.points import Points


def test_adding_points_never_changes_an_earlier_set():
    """Whichever set is added to, as after an undo, and whichever have been forgotten."""
    random = np.random.default_rng(0)
    first = Points.of(random.normal(size=(2000, 2)), np.arange(2000) % 2)
    kept, shared = [(first, first.x.copy(), first.y.copy())], 0
    for _ in range(300):
        points, x, y = kept[-1 if random.random() < 0.7 else random.integers(len(kept))]
        rows, label = random.normal(size=(random.integers(1, 9), 2)), random.integers(2)
        more = points.added(rows, label)
        shared += np.shares_memory(more.x, points.x)
        kept.append((more, np.vstack([x, rows]), np.append(y, [label] * len(rows))))
        if random.random() < 0.3:
            del kept[random.integers(len(kept))]
    assert shared > 100
    for points, x, y in kept:
        assert np.array_equal(points.x, x) and np.array_equal(points.y, y)
        assert np.array_equal(points.ids, np.arange(len(y)))
