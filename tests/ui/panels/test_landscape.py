"""The landscape's ground, frame, paths and bowl."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from pytest import approx
from scipy.special import log_softmax

from logit_gui.core.lesson import Document
from logit_gui.files.opening import from_arrays


def within(box, place):
    return box[0] < place[0] < box[1] and box[2] < place[1] < box[3]


@pytest.mark.parametrize("classes", [2, 4])
def test_many_terms_give_the_true_objective_over_the_weights_that_matter(open_window, classes):
    random = np.random.default_rng(1)
    X = random.normal(size=(600, 9))
    y = np.where(X[:, 4] + X[:, 7] > 0.5, 1, random.integers(0, classes, 600))
    user = open_window(Document.showing(from_arrays(X, y, {"l2": 0.1, "scale": False})))
    user.press("Ctrl+3")
    land, outputs = user.settle().landscape, 1 if classes == 2 else classes
    assert [axis // outputs for axis in land.axes] == [5, 8]
    assert user.panel("landscape").across.title == "w₅" + " (Class 1)" * (classes > 2)
    QTest.keyClick(user.panel("landscape").pickers.each[0], Qt.Key.Key_Down)
    for each in (land, user.settle().landscape):
        weights = each.anchor.copy()
        weights[list(each.axes)] = each.box[1], each.box[2]
        table = weights.reshape(10, outputs)
        z = np.pad(X @ table[1:] + table[0], ((0, 0), (classes - outputs, 0)))
        expected = -log_softmax(z, axis=1)[np.arange(600), y].mean() + 0.05 * (table[1:] ** 2).sum()
        assert each.objective[0, -1] == approx(expected)
    assert each.axes[0] // outputs == 6


def test_the_frame_holds_a_rate_that_is_too_large(user):
    user.sample("hours", batch="all", rate=5)
    user.press("Ctrl+3")
    frame, panel = user.go_to(200), user.panel("landscape")
    assert all(within(panel.layer.box, state[0]) for state in frame.shot.history.states)
    left, right, bottom, top = panel.layer.box
    assert (right - left) / (top - bottom) == approx(panel.area.width() / panel.area.height(), 0.03)
    assert user.go_to(3).landscape is frame.landscape  # Scrubbing moves nothing.


def test_an_unscaled_rival_neither_shrinks_the_scaled_run_nor_draws_stripes(user):
    user.sample("badly-scaled")
    user.choose("race-scale")
    user.press("Ctrl+3")
    frame, panel = user.go_to(500), user.panel("landscape")
    _, _, bottom, top = panel.layer.box
    assert abs(frame.landscape.optimum[2]) > (top - bottom) / 3
    paths = [item.getData() for item in panel.layer.shown("path")]
    assert sum((np.abs(np.diff(xs)) > top - bottom).sum() for xs, _ in paths) <= 6
    assert min(item.opts["pen"].widthF() for item in panel.layer.shown("path")) > 2


@pytest.mark.parametrize(("sample", "l2"), [("hours", 0), ("overlapping", 0.1), ("clusters", 0)])
def test_newton_steps_to_the_bottom_of_its_bowl(user, sample, l2):
    user.sample(sample, optimizer="newton", l2=l2)
    user.press("Ctrl+3")
    frame = user.go_to(1)
    bowl, axes = frame.bowl, list(frame.landscape.axes)
    assert user.panel("landscape").layer.shown("bowl")
    assert user.go_to(2).shot.trained[axes] == approx(bowl.bottom)
    if sample == "hours":  # With no other weights, the bowl touches the ground where the run is.
        assert bowl.at(np.zeros(1), np.ones(1))[2] == approx(frame.shot.loss)


def test_a_slow_landscape_can_be_cancelled_and_keeps_its_draft(open_window):
    X = np.random.default_rng(0).normal(size=(300_000, 2))
    user = open_window(Document.showing(from_arrays(X, X[:, 0] + X[::-1, 1] > 0, {})))
    user.press("Ctrl+3")
    button = user.panel("landscape").pickers.cancel
    user.wait_until(button.isVisible)
    draft = user.studio.pipeline.landscape.result
    user.push(button)
    assert user.settle().landscape.objective is draft.objective
    assert not button.isVisible()
