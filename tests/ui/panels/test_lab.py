"""Races, the rate map, the landscape and the metrics."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from pytest import approx
from sklearn import metrics

import logit_gui
from logit_gui.core.lesson import Document
from logit_gui.files.opening import from_arrays
from logit_gui.ui.base.formatting import run_names


def fit_of(frame, steps, **changes):
    settings = vars(frame.stage.settings) | {"steps": steps} | changes
    return logit_gui.train(frame.points.x, frame.points.y, **settings)


@pytest.mark.parametrize("sample", ["overlapping", "badly-scaled", "hours", "penguins"])
@pytest.mark.parametrize("batch", [1, "all"])
def test_one_click_races_too_small_about_right_and_too_large(user, sample, batch):
    user.sample(sample, batch=batch)
    user.push(user.workspace.toolbar.buttons["race"])
    user.wait_until(lambda: user.studio.playing)
    frame = user.go_to(300)
    late = [shot.curve.values[shot.curve.steps > 150, 0].mean() for shot in frame.shots]
    assert late[0] > late[1] < late[2]
    assert frame.shot is frame.shots[1]


def test_batch_sizes_are_compared_by_points_seen(user):
    user.sample("overlapping")
    user.choose("race-batches")
    frame = user.go_to(600)
    assert [shot.step for shot in frame.shots] == [600, 80, 10]
    assert frame.shots[2].loss == fit_of(frame, 10, batch="all").loss
    assert user.panel("loss").across.title == "points seen"
    user.push(user.workspace.race_bar.chips[2])
    assert user.settle().moment.step == 10


def test_a_kept_run_stays_while_the_rate_changes_and_shares_new_points(user):
    user.sample("overlapping")
    kept = user.go_to(200).shot.loss
    user.push(user.workspace.toolbar.buttons["keep"])
    user.type(user.workspace.playback_bar.rate, "0.01")
    frame = user.settle()
    assert [shot.loss for shot in frame.shots] == [kept, fit_of(frame, 200).loss]
    assert run_names(frame.moment.at(200)) == ["rate 0.1", "rate 0.01"]
    user.click(0, 3.2)
    assert [len(stage.points) for stage in user.moment.lesson.stages_at(200)] == [61, 61]
    user.press(*"CCCCC")
    assert "at most 6" in user.notice
    assert len({run.colour for run in user.moment.lesson.runs}) == 6


def test_the_map_forks_at_the_critical_rate_and_a_click_loads_that_very_run(user):
    user.sample("hours", batch="all", steps=5000)
    assert user.studio.pipeline.rate_map.key is None  # A hidden panel computes nothing.
    user.press("Ctrl+2")
    chart = user.settle().rate_map
    assert (chart.safe, chart.critical) == approx((0.745785, 1.803804), abs=1e-6)
    forked = np.diff(chart.loss[-8:], axis=0).max(axis=0) > 1e-4
    assert chart.rates[forked.argmax() - 1] < chart.critical < chart.rates[forked.argmax()]
    user.click(9, 1, panel="rate-map")
    frame = user.settle()
    column = chart.rates.tolist().index(frame.stage.settings.rate)
    assert (frame.shot.step, frame.shot.loss) == (5000, chart.loss[-1, column])
    assert frame.rate_map is chart
    user.drag((0.5, 0), (5, 0))
    assert user.settle().rate_map.critical != chart.critical


def test_a_long_map_can_be_cancelled(open_window):
    X = np.random.default_rng(0).normal(size=(5000, 2))
    user = open_window(Document.showing(from_arrays(X, X[:, 0] + X[::-1, 1] > 0, {"batch": "all"})))
    user.press("Ctrl+2")
    user.wait_until(lambda: user.frame.rate_map)
    button = user.panel("rate-map").stop_button
    assert button.isVisible()
    user.push(button)
    assert user.settle().rate_map.done < 1
    assert button.text() == "Map again"


def test_the_landscape_holds_the_true_loss_and_a_drag_sets_the_start(user):
    user.sample("hours", batch="all")
    user.press("Ctrl+3")
    frame = user.go_to(100)
    land = frame.landscape
    z = land.box[0] + land.box[2] * frame.points.x[:, 0]
    assert land.objective[0, 0] == approx(np.mean(np.logaddexp(0, z) - frame.points.y * z))
    assert land.optimum == approx([-4.077713, 1.504645], abs=1e-6)
    user.drag((-2, 1), (-4.5, 0.2), panel="landscape")
    frame = user.settle()
    assert frame.stage.settings.start == approx((-4.5, 0.2), abs=0.06)
    assert frame.shot.loss == fit_of(frame, 100).loss


def test_the_threshold_moves_the_boundary_and_the_metrics(user):
    user.sample("overlapping", holdout=0.3)
    user.press("Ctrl+5")
    user.go_to(500)
    user.slide(user.panel("metrics").slider, 0.8)
    frame = user.settle()
    held, threshold = frame.stage.held_out, frame.view.threshold
    p = fit_of(frame, 500).predict_proba(frame.points.x)
    assert threshold == approx(0.8, abs=0.02)
    assert frame.wrong.tolist() == ((p >= threshold) != frame.points.y).tolist()
    expected = metrics.confusion_matrix(frame.points.y[held], p[held] >= threshold)
    assert list(frame.scores.held_out.confusion) == expected.ravel().tolist()
    assert frame.scores.held_out.auc == approx(metrics.roc_auc_score(frame.points.y[held], p[held]))

    panel = user.panel("metrics")
    corner = panel.charts[0].area.topRight().toPoint() + QPoint(-2, 2)
    user.drag_on(panel.viewport(), panel.charts[0].area.center().toPoint(), corner)
    assert user.settle().scores.held_out.confusion.recall == 1


def test_the_loss_panel_offers_other_axes_and_scrubs(user):
    user.sample("overlapping")
    user.go_to(600)
    user.studio.look(unit="epochs", log_steps=True, excess=True)
    user.settle()
    panel = user.panel("loss")
    assert (panel.across.log, panel.up.log, panel.up.title) == (True, True, "loss − optimum")
    user.click(2, panel.up.high / 2, panel="loss")
    assert user.settle().shot.step == approx(120, abs=3)


def test_zooming_the_map_trains_256_distinct_rates_in_the_narrower_range(user):
    user.sample("hours", batch="all", steps=100, rate=2)
    user.press("Ctrl+2")
    user.settle()
    user.panel("rate-map").setFocus()
    for _ in range(18):
        user.press("+")
        chart = user.settle().rate_map
        assert (np.diff(chart.rates) > 0).all()
    assert 1.8 < chart.rates[0] < 2 < chart.rates[-1] < 2.2
    assert chart.loss[-1, 7] == fit_of(user.frame, 100, rate=chart.rates[7]).loss


def test_a_paused_loss_is_on_the_scale_even_between_checkpoints(user):
    user.sample("overlapping")
    user.go_to(10_000)
    user.set(rate=5)
    for step in range(10_001, 10_015):
        assert user.go_to(step).shot.loss <= user.panel("loss").up.high
    assert user.panel("loss").up.high > 1
