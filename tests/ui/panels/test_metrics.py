"""The Metrics panel against statsmodels and scikit-learn, and the findings that go with it."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from pytest import approx
from sklearn import metrics

from logit_gui.core.lesson import Lesson
from logit_gui.core.points import Names, Points
from logit_gui.core.settings import Settings
from logit_gui.files.opening import from_arrays
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.formatting import significant
from logit_gui.ui.panels.metrics.coefficients import CoefficientTable


@pytest.fixture
def user(user):
    user.studio.look(tab="metrics", maximised="metrics")
    return user


def page(user, name, step=300):
    user.studio.look(metrics=name)
    user.studio.seek(step)
    user.settle()
    return user.panel("metrics")


def copied(user, panel):
    user.push(panel.copy)
    return [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]


def test_the_hours_table_is_the_textbooks(user, written):
    user.sample("hours")
    text = written(page(user, "coefficients"))
    row = ["hours", "1.5046", "0.6287", "[0.272, 2.74]", "2.39", "0.017", "4.503"]
    assert text[text.index("hours") :][:7] == row
    assert "Deviance 16.0598    Null deviance 27.7259    AIC 20.0598" in text


@pytest.mark.parametrize("base", range(3))
def test_any_base_class_agrees_with_statsmodels(user, base):
    user.sample("clusters")
    panel, points = page(user, "coefficients"), user.moment.stage.points
    for _ in range(base):
        QTest.keyClick(panel.base, Qt.Key.Key_Down)
    user.settle()
    order = np.argsort([base, *(k for k in range(3) if k != base)])
    oracle = sm.MNLogit(order[points.y], sm.add_constant(points.x)).fit(disp=0, tol=1e-12)
    rows = copied(user, panel)
    expected = [
        each.T.ravel() for each in (oracle.params, oracle.bse, oracle.tvalues, oracle.pvalues)
    ]
    expected = np.column_stack([*expected, oracle.conf_int().reshape(-1, 2)])
    assert np.array([row[3:9] for row in rows[1:7]], float) == approx(expected, rel=1e-5)
    assert {row[1] for row in rows[1:7]} == {str(base)}
    assert float(dict(rows[8:])["AIC"]) == approx(oracle.aic)


@pytest.mark.parametrize(
    ("sample", "settings", "reason"),
    [
        ("hours", {"l2": 0.1}, "A penalty leaves"),
        ("hours", {"class_weight": "balanced"}, "Class weights leave"),
        ("hours", {"loss": "hinge"}, "Only log loss"),
        ("hours", {"degree": 2}, "No odds ratios"),
        ("hours", {"loss": "perceptron"}, "without an optimum"),
        ("separable", {}, "Separable"),
        ("three-irises", {}, "No optimum"),
    ],
)
def test_it_says_why_a_figure_is_undefined(user, monkeypatch, sample, settings, reason):
    user.sample(sample, **settings)
    panel, said = page(user, "coefficients"), []
    monkeypatch.setattr(Canvas, "paragraph", lambda _, rect, text, **__: said.append(text))
    panel.grab()
    assert reason in said[0]


def test_a_thousand_terms_scroll_and_names_stay_text(user, written):
    random = np.random.default_rng(0)
    points = Points.of(random.normal(size=(40, 1000)), np.arange(40) % 2)
    names = Names((*(f"f{j}" for j in range(999)), "=1+1"))
    user.studio.commit(replace(user.moment, lesson=Lesson.of(points, Settings(l2=1), names)))
    panel = page(user, "coefficients", 0)
    assert "f0" in written(panel) and "=1+1" not in written(panel)
    panel.verticalScrollBar().setValue(10**6)
    assert "=1+1" in written(panel) and copied(user, panel)[1001][2] == "'=1+1"


def test_the_figures_of_two_classes(user, written):
    user.sample("imbalanced")
    panel = page(user, "scores")
    text, y, z = written(panel), panel.frame.points.y, panel.frame.z
    for name, value in {
        "Specificity": f"{metrics.recall_score(y, z >= 0, pos_label=0):.1%}".replace(
            "100.0", "100"
        ),
        "F1": f"{metrics.f1_score(y, z >= 0):.3f}",
        "Majority baseline": "86.7%",
    }.items():
        assert text[text.index(name) - 1] == value
    precision = f"Average precision {metrics.average_precision_score(y, z):.3f}"
    assert precision in written(page(user, "curves"))


def test_the_figures_of_many_classes(user, written):
    user.sample("three-penguins")
    panel = page(user, "scores")
    text, y, z = written(panel), panel.frame.points.y, panel.frame.z
    start = text.index("1 Chinstrap") + 2
    assert text[start : start + 3] == list(map(str, metrics.confusion_matrix(y, z.argmax(1))[1]))
    assert text[-9::4] == [f"{f:.3f}" for f in metrics.f1_score(y, z.argmax(1), average=None)]
    assert not panel.slider.isVisible()
    text, p = written(page(user, "curves")), panel.frame.shot.run.loss.probability(z)
    assert text[text.index("Chinstrap") + 1] == f"{metrics.roc_auc_score(y == 1, p[:, 1]):.3f}"


def test_a_loss_without_a_threshold_offers_none(user):
    user.sample("overlapping", loss="hinge")
    (panel := page(user, "scores")).grab()
    QTest.mouseClick(
        panel.viewport(), Qt.MouseButton.LeftButton, pos=panel.charts[0].area.center().toPoint()
    )
    assert not panel.slider.isVisible() and user.moment.view.threshold == 0.5


def test_a_penalty_puts_the_objective_beside_the_loss(user):
    user.sample("hours", l2=0.1, batch="all")
    shot = page(user, "scores", 500).frame.shot
    objective = shot.loss + 0.05 * shot.weights[1] ** 2
    assert f"loss {shot.loss:.4f} · objective {objective:.4f}" in user.workspace.status.figures
    user.set(l2=0)
    user.settle()
    assert "objective" not in user.workspace.status.figures


def test_collinear_terms_are_said_once_and_not_during_a_drag(user):
    findings, x = user.workspace.findings, np.arange(4.0)
    findings.timer.setInterval(5)
    QTest.mousePress(
        user.window.windowHandle(),
        Qt.MouseButton.LeftButton,
        pos=user.workspace.status.mapTo(user.window, user.workspace.status.rect().center()),
    )
    user.studio.edit(Points.of(np.column_stack([x, 2 * x]), x % 2))
    user.settle()
    user.qtbot.wait(30)
    assert not user.notice
    QTest.mouseRelease(user.window.windowHandle(), Qt.MouseButton.LeftButton)
    user.wait_until(lambda: "collinear" in user.notice)
    user.press("Esc")
    user.studio.edit(user.moment.stage.points.added([5, 10], 0))
    user.settle()
    user.wait_until(lambda: not findings.timer.isActive())
    assert not user.notice


def test_powers_about_a_centre_have_standard_errors(user):
    rng = np.random.default_rng(0)
    years = rng.uniform(1990, 2010, 400)
    y = rng.random(400) < 0.5 + 0.3 * np.sin(years / 3)
    lesson = Lesson.of(Points.of(years[:, None], y), Settings(degree=5))
    user.studio.commit(replace(user.moment, lesson=lesson))
    table = CoefficientTable(page(user, "coefficients").frame.survey, lesson.names, 0, "b")
    fit = sm.Logit(y, np.vander(years - 2000, 6, increasing=True)).fit(disp=0)
    rows = [line.split("\t")[3:6] for line in table.as_text().splitlines()[1:7]]
    assert table.centred
    assert approx(np.array([fit.params, fit.bse, fit.tvalues]), rel=1e-6) == np.array(rows, float).T


def test_counts_also_get_the_deviance_and_aic_of_their_groups(user):
    dose, trials, deaths = np.arange(6.0), np.array([9, 14, 20, 11, 30, 8]), [0, 3, 9, 8, 21, 8]
    lesson = from_arrays(dose, deaths, {"trials": trials})
    user.studio.commit(replace(user.moment, lesson=lesson))
    outcomes = np.column_stack([deaths, trials - deaths])
    fit = sm.GLM(outcomes, sm.add_constant(dose), sm.families.Binomial()).fit()
    note = page(user, "coefficients").table.note
    assert f"6 groups: deviance {fit.deviance:.3f}, AIC {fit.aic:.3f}." in note


def test_the_reference_level_is_named_and_an_export_shrinks_to_keep_every_row(user, written):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(300, 2)), random.integers(3, size=300)])
    names = Names(("u", "v", "ward"), classes=("a", "b", "c"), levels=((), (), ("E", "N", "W")))
    points = Points.of(X, np.arange(300) % 3, 3, (0, 0, 3))
    user.studio.commit(replace(user.moment, lesson=Lesson.of(points, Settings(), names)))
    user.studio.look(maximised="")
    panel = page(user, "coefficients")
    assert "Reference: ward=E." in panel.table.note
    panel.setFixedHeight(220)
    assert written(panel).count("ward=W") < 2
    panel.setEnabled(False)
    panel.show_frame(user.frame)
    assert written(panel).count("ward=W") == 2


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.69, "0.6900"), (-0.0331, "−0.03310"), (9.99996, "10.00"), (123456, "123500"), (0, "0")],
)
def test_estimates_keep_their_trailing_zeros(value, text):
    assert significant(value, 4) == text
