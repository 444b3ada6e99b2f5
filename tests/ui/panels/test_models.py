"""The data and sigmoid panels with more classes, more features, counts, odds and rival losses."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from pytest import approx
from scipy.special import expit, log_softmax, softmax

from logit_gui.core.lesson import Document, Lesson
from logit_gui.core.points import Names, Points
from logit_gui.core.settings import Settings
from logit_gui.studio.editing import edits
from logit_gui.ui.export.figure import Figure
from logit_gui.ui.panels.data.choices import FeatureList

RIGHT = Qt.MouseButton.RightButton


def document(points, names=None, **settings):
    return Document.showing(Lesson.of(points, Settings(**settings), names))


def table(columns, classes=2, rows=120, levels=(), **settings):
    random, y = np.random.default_rng(0), np.arange(rows) % classes
    x = random.normal(size=(rows, columns)) + random.normal(size=(classes, columns))[y]
    for j in np.flatnonzero(levels):
        x[:, j] = random.integers(0, levels[j], rows)
    return document(Points.of(x, y, classes, levels), **settings)


def paradox():
    """Radelet and Pierce's death-penalty counts, by defendant's and victim's race."""
    cells = [(d, v, y) for d in (1, 0) for v in (1, 0) for y in (1, 0)]
    rows = np.repeat(cells, [53, 414, 0, 16, 11, 37, 4, 139], axis=0)
    names = Names(("defendant", "victim"), levels=(("black", "white"),) * 2, counted=True)
    return document(Points.of(rows[:, :2], rows[:, 2], 2, (2, 2)), names, batch="all", rate=4)


def drawn(user, panel, name):
    user.panel(panel).grab()
    return [item.getData() for item in user.panel(panel).layer.shown(name)]


def test_three_clusters_are_clicked_trained_and_one_removed_again(user):
    buttons = user.workspace.toolbar.buttons
    assert not (buttons["class-2"].isVisible() or buttons["remove-class"].isVisible())
    assert not user.workspace.panel_area.choices.features.isVisible()
    user.push(buttons["add-class"])
    user.settle()
    user.click(0, 3)
    user.click(-3, -2, RIGHT)
    assert user.workspace.toolbar.classes.right_click.text() == "right click: 0"
    user.press("1")
    user.click(3, -2)
    assert user.go_to(300).points.y.tolist() == [2, 0, 1] and user.frame.shot.accuracy == 1
    ((xs, _),) = drawn(user, "data", "boundary")
    assert np.isnan(xs).sum() == 2
    picture = user.panel("data").grab().toImage()
    blue, orange, green = (
        picture.pixelColor(user.pixel(*at)) for at in ((-4.3, -2.7), (4.3, -2.7), (1.1, 3.5))
    )
    assert (
        blue.blue() > blue.red() and orange.red() > orange.green() and green.green() > green.red()
    )

    before = user.moment
    user.push(buttons["remove-class"])
    assert user.settle().points.y.tolist() == [1, 0] and user.moment.lesson.names == Names()
    user.choose("undo")
    assert user.settle().moment == before
    user.choose("clear")
    assert user.settle().points.classes == 3


def test_a_class_that_was_undone_is_no_longer_placed(user):
    user.choose("add-class")
    user.choose("undo")
    user.press("7")
    user.settle()
    user.click(1, 1)
    assert user.moment.stage.points.y.tolist() == [1]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_ten_classes_fit_the_toolbar(open_window, language):
    user = open_window(language=language)
    user.press(*["Shift+A"] * 9)
    assert user.settle().points.classes == 10
    toolbar = user.workspace.toolbar
    assert toolbar.sizeHint().width() <= toolbar.width() < 1280
    assert all(button.isVisible() for button in toolbar.buttons.values())


def test_the_printed_scores_and_bars_give_the_model(open_window, written):
    user = open_window(table(2, 4))
    frame = user.go_to(400)
    lines = [line for line in written(user.panel("data")) if re.match("z[₀-₉] = ", line)]
    b, *weights = np.array(
        [
            np.roll(
                [
                    float(n)
                    for n in re.findall(r"-?\d+\.\d+", line.replace("−", "-").replace("- ", "-"))
                ],
                1,
            )
            for line in lines
        ]
    ).T
    z = frame.points.x @ weights + b
    assert softmax(z, axis=1) == approx(frame.shot.model.probability(frame.points.x), abs=0.01)
    user.hover(*frame.points.x[5])
    row = user.settle().hover.point
    title, _, _, *cells = written(user.panel("sigmoid"))
    scores, chances = ([float(text.replace("−", "-")) for text in cells[k::3]] for k in (1, 2))
    assert title == f"Point {row + 1}, y = {frame.points.y[row]}"
    assert scores == approx(frame.z[row], abs=0.005)
    assert chances == approx(softmax(frame.z[row]), abs=0.0005)


def test_the_simplex_holds_each_point_at_its_probabilities(open_window):
    user = open_window(table(2, 3))
    frame = user.go_to(100)
    ((xs, ys),) = drawn(user, "sigmoid", "points")
    p = softmax(frame.z, axis=1)[np.argsort(frame.points.y, kind="stable")]
    assert ys == approx(p[:, 2]) and xs - ys / 2 == approx(p[:, 1])


def test_a_narrow_panel_gives_the_simplexs_room_to_the_bars(open_window, written):
    user = open_window(table(2, 3))
    user.go_to(100)
    panel = user.panel("sigmoid")
    assert "p₀ = 1" in written(panel)
    panel.setFixedWidth(300)
    user.go_to(101)
    assert "p₀ = 1" not in (lines := written(panel)) and "score z" in lines


def test_one_feature_has_a_curve_for_each_class(open_window):
    user = open_window(table(1, 3))
    b, w = user.go_to(200).shot.weights.reshape(2, 3)
    xs, ys = np.transpose(drawn(user, "data", "boundary"), (1, 2, 0))
    assert ys == approx(softmax(xs * w + b, axis=1))
    user.press("2")
    user.click(0, 0.1)
    assert user.moment.stage.points.y[-1] == 2


def test_in_a_slice_a_drag_moves_two_features_and_a_click_lands_in_the_slice(open_window, written):
    user = open_window(table(7, rows=12))
    frame, panel = user.go_to(50), user.panel("data")
    assert "A slice: 5 more features are at their means." in written(panel)
    across = user.workspace.panel_area.choices.axes[0]
    QTest.keyClick(across, Qt.Key.Key_End if across.value() != 6 else Qt.Key.Key_Home)
    user.settle()
    shown, axes = list(panel.projection.columns), (panel.across, panel.up)
    assert shown[0] == across.value()
    x = frame.points.x
    row = x[:, shown[0]].argmax()
    user.drag(x[row, shown], x[row, shown] + (0.2, 0))
    moved = user.settle().points.x
    assert np.delete(moved, shown, axis=1).tolist() == np.delete(x, shown, axis=1).tolist()
    assert moved[row, shown[0]] == approx(x[row, shown[0]] + 0.2, abs=0.03)
    assert (panel.across, panel.up) == axes
    user.click(panel.across.value(0.02), panel.up.value(0.02))
    assert np.delete(user.settle().points.x[-1] - x.mean(axis=0), shown) == approx(0)

    user.studio.look(data="score")
    user.settle()
    user.click(7, 0)
    assert len(user.moment.stage.points) == 13 and "Choose Slice" in user.notice


def test_a_sign_flips_when_the_confounder_is_switched(open_window):
    user = open_window(paradox())
    user.go_to(3000)
    ((_, shares),) = drawn(user, "data", "counts")
    assert sorted(shares) == approx([0, 4 / 143, 53 / 467, 11 / 48])
    sizes = user.panel("data").layer.shown("counts")[0].data["symbol"]
    areas = np.array([each.boundingRect().width() for each in sizes])
    areas = (areas * user.panel("data").layer.shown("counts")[0].data["size"]) ** 2
    assert areas / areas[0] == approx(np.array([467, 143, 48, 16]) / 467, rel=0.1)

    user.push(user.workspace.panel_area.choices.features)
    features = user.dialog(FeatureList)

    def switch(row):
        middle = features.visualItemRect(features.items[row]).center()
        QTest.mouseClick(features.viewport(), Qt.MouseButton.LeftButton, pos=middle)
        user.settle()

    assert [features.items[0].text(k) for k in (1, 2)] == ["−0.868"] * 2
    switch(1)
    crude = np.log(53 / 430 / (15 / 176))
    assert [features.items[0].text(k) for k in (1, 2)] == [f"+{crude:.3f}"] * 2
    switch(0)
    assert "at least one feature" in user.notice
    QTest.keyClick(features, Qt.Key.Key_Escape)
    user.choose("undo")
    assert user.settle().shot.weights[1] == approx(-0.8678, abs=1e-3)
    user.click(0.5, 0.5)
    assert len(user.moment.stage.points) == 674 and "many cases" in user.notice


def test_the_digits_show_their_worst_mistakes(user, written):
    user.sample("digits")
    frame = user.go_to(2000)
    z, y = frame.z, frame.points.y
    wrong = np.flatnonzero(z.argmax(axis=1) != y)
    worst = wrong[np.argsort(log_softmax(z, axis=1)[wrong, y[wrong]])]
    lines = written(user.panel("data"))
    captions = [line for line in lines if re.fullmatch(r"\d → \d", line)]
    assert len(captions) >= 12 and any(f"Worst of {len(wrong)} " in line for line in lines)
    assert captions == [f"{y[i]} → {z[i].argmax()}" for i in worst[: len(captions)]]


def test_log_odds_straighten_both_curves(user):
    user.sample("hours", start=(-4, 1.5))
    user.studio.look(odds="log-odds")
    user.settle()
    for panel, name in (("data", "boundary"), ("sigmoid", "sigmoid")):
        ((xs, ys),) = drawn(user, panel, name)
        assert ys == approx(np.polyval(np.polyfit(xs, ys, 1), xs))
        assert user.panel(panel).up.title == "log-odds"


def test_in_a_race_of_losses_each_run_is_drawn_by_its_own_loss_and_cut(user, written):
    user.sample("hours", batch="all")
    losses = [{"loss": loss} for loss in ("log", "least-squares", "hinge")]
    user.studio.commit(edits.race(user.moment, losses))
    log, line, hinge = (shot.weights for shot in user.go_to(500).shots)
    ((xs, ys),) = drawn(user, "data", "boundary")
    assert ys == approx(expit(log[0] + log[1] * xs))
    (xs, ys), (fine, steps) = drawn(user, "data", "rival")
    assert ys == approx(line[0] + line[1] * xs)
    assert (steps == (hinge[0] + hinge[1] * fine >= 0)).all()
    cuts = [xs[0] for xs, _ in drawn(user, "data", "cut")]
    assert cuts == approx([(cut - b) / w for cut, (b, w) in ((0, log), (0.5, line), (0, hinge))])
    user.studio.focus_on(2)
    user.settle()
    ((xs, _),) = drawn(user, "data", "margin")
    assert np.abs(hinge[0] + hinge[1] * xs[~np.isnan(xs)]) == approx(1)
    user.hover(1, 0.3)
    assert not [
        t
        for name in ("data", "sigmoid")
        for t in written(user.panel(name))
        if re.search(r"σ|\bp\b", t)
    ]


def test_the_losses_against_the_margin(user):
    user.studio.look(margins=True)
    user.settle()
    curves = drawn(user, "sigmoid", "loss")
    m = curves[0][0]
    squared, line = expit(-m) ** 2 / 2, (m - 0.5) ** 2 / 2
    expected = [squared, line, np.maximum(-m, 0), np.maximum(1 - m, 0), np.logaddexp(0, -m)]
    in_plot = np.where(np.array(expected) <= 3.2, expected, np.nan)
    assert np.array([ys for _, ys in curves]) == approx(in_plot, nan_ok=True)


def test_each_class_has_its_loss_on_an_axis_of_losses(open_window):
    points = Points.of([[-2], [1], [9]], [1, 0, 1])
    user = open_window(document(points, start=(0, 1)))
    user.studio.look(class_losses=True)
    user.settle()
    (z, for_0), (_, for_1) = drawn(user, "sigmoid", "class loss")
    assert [for_0, for_1] == approx(np.logaddexp(0, [z, -z]))
    assert user.panel("sigmoid").up.title == "a point's loss"
    assert not drawn(user, "sigmoid", "sigmoid")
    places = user.panel("sigmoid").places(user.frame)
    assert places.ys == approx(np.logaddexp(0, [2, 1, -4]))


def test_the_histograms_areas_are_as_the_counts(open_window, written):
    x = np.random.default_rng(0).normal(size=(10_000, 1))
    user = open_window(document(Points.of(x, np.arange(10_000) < 333), start=(0, 1)))
    user.settle()
    for panel in ("data", "sigmoid"):
        common, rare = (
            abs(np.trapezoid(ys - ys[0], xs)) for xs, ys in drawn(user, panel, "histogram")
        )
        assert common / rare == approx(9667 / 333)
        assert "histogram of 333 points" in written(user.panel(panel))


MODELS = {
    "ten curved": lambda: table(2, 10, degree=2, holdout=0.2),
    "many in three": lambda: table(2, 3, 2500),
    "many on a line": lambda: table(1, 4, 2500),
    "many in a slice": lambda: table(4, 2, 2500, loss="hinge"),
    "curved slice": lambda: table(4, 3, levels=(3, 0, 0, 0), degree=2),
    "levels": lambda: table(2, levels=(0, 3), loss="least-squares"),
    "categories": lambda: table(3, 3, levels=(2, 3, 20)),
    "perceptron": lambda: table(3, levels=(2, 3, 20), loss="perceptron"),
    "wide": lambda: table(40, loss="squared"),
    "paradox": paradox,
}


@pytest.mark.parametrize("name", MODELS)
def test_every_model_survives_every_view_and_is_exported(open_window, name):
    user = open_window(MODELS[name]())
    user.studio.look(tab="loss", speed="slow", threshold=0.3, slope=True, class_losses=True)
    user.studio.commit(edits.race(user.moment, [{"rate": 0.1}, {"rate": 1e9}]))
    user.go_to(20)
    for look in (
        {},
        {"odds": "odds"},
        {"data": "score"},
        {"margins": True},
        {"data": "slice", "columns": (1,)},
    ):
        user.studio.look(**look)
        user.press("Right", "N")
        user.settle()
        for panel in map(user.panel, ("data", "sigmoid")):
            QTest.mouseMove(panel.viewport(), panel.area.center().toPoint())
            QTest.mouseClick(
                panel.viewport(), Qt.MouseButton.LeftButton, pos=panel.area.center().toPoint()
            )
            panel.zoom(1)
            user.settle()
            panel.grab()
    figure = Figure(user.window.session, ("data", "sigmoid"), (1280, 720))
    svg = ElementTree.fromstring(figure.svg(user.frame))
    figure.close()
    assert user.panel("data").up.title in "".join(svg.itertext())
