"""The blackboard's step is plain Python, which a student can run on numpy arrays."""

import numpy as np
from pytest import approx
from scipy.special import expit

from logit_gui.core.model.losses.log import LOG
from logit_gui.core.training.step import score, stepper


def test_the_step_runs_without_the_compiler():
    random = np.random.default_rng(0)
    x, y, w = random.normal(size=(5, 3)), np.array([0, 1, 1, 0, 1]), random.normal(size=(4, 1))
    rows = np.insert(x, 0, 1, axis=1)
    expected = w[:, 0] - 0.3 * rows.T @ (expit(rows @ w[:, 0]) - y)
    step = stepper(score, lambda z, y, _: LOG.to_slope(z, y), lambda *_: None)
    step(w, x, y, range(5), np.array([0.3]), np.empty(1), np.empty((4, 1)), None)
    assert w[:, 0] == approx(expected, rel=1e-12)
