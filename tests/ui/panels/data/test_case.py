"""Asking about a case, with real mouse and key events."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from pytest import approx

from logit_gui.core.lesson import Document, Lesson
from logit_gui.core.points import Names, Points
from logit_gui.core.settings import Settings
from logit_gui.files.lessons.lesson_json import from_json, to_json
from logit_gui.studio.editing import edits
from logit_gui.ui.controls.typed_values import Form
from logit_gui.ui.export.rendering import Export, export_headless
from logit_gui.ui.panels.data import case_card
from logit_gui.ui.panels.data.key import view_note


def card(user):
    lines = case_card.lines_of(user.settle())
    return [" ".join(line.pieces) for line in lines]


def marked(user, name):
    user.panel(name).viewport().repaint()
    return [np.ravel(item.getData()).tolist() for item in user.panel(name).layer.shown("case")]


def test_a_clicked_case_follows_the_run_and_is_moved_and_removed(user):
    points = user.sample("overlapping").points
    user.press("Q")
    user.click(-1, 2)
    assert user.settle().view.query == approx((-1, 2), abs=0.02)
    assert card(user)[3].endswith("= 0.500")
    z = user.go_to(300).score(np.array([user.moment.view.query]))[0]
    assert card(user)[3].endswith(f"= {1 / (1 + np.exp(-z)):.3f}")
    assert marked(user, "sigmoid") == [approx([z, 1 / (1 + np.exp(-z))])]
    user.drag((-1, 2), (-2, 1))
    assert user.settle().view.query == approx((-2, 1), abs=0.03)
    assert marked(user, "data") == [approx([-2, 1], abs=0.03)]
    user.click(-2, 1, Qt.MouseButton.RightButton)
    assert user.settle().query is None and user.frame.points is points


def test_the_keyboard_cursor_shows_coordinates_and_pins_a_case(user):
    user.press("K", "Q")
    panel = user.panel("data")
    assert user.settle().view.query == (0, 0)
    assert panel.coordinates(panel.key_cursor) == ["x₁ = 0   x₂ = 0"]
    user.press("Esc", "X")
    assert user.settle().query is None


def test_a_typed_case_has_every_feature_and_keeps_those_that_a_drag_does_not_show(open_window):
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=(40, 3)), rng.integers(3, size=40)])
    points = Points.of(x, x[:, 0] + x[:, 1] > rng.normal(size=40), levels=(0, 0, 0, 3))
    names = Names(("a<b", "age", "dose", "ward"), levels=((), (), (), ("east", "north", "west")))
    user = open_window(Document.showing(Lesson.of(points, Settings(), names)))
    user.studio.look(columns=(0, 1))
    user.go_to(200)
    user.press("Shift+Q")
    form = user.dialog(Form)
    form.fields[0].setText("-1")
    form.fields[1].setText("1")
    QTest.keyClicks(form.fields[3], "w")
    user.type(form.fields[2], "7/2")
    assert card(user)[0] == "a<b = −1, age = 1, dose = 3.5, ward = west"
    assert view_note(user.frame, user.panel("data").projection) == (
        "A slice at dose = 3.5, ward = west."
    )
    assert user.panel("data").projection.rows([-1], [1]).tolist() == [[-1, 1, 3.5, 2]]
    user.drag((-1, 1), (0, 1))
    assert user.settle().view.query == approx((0, 1, 3.5, 2), abs=0.03)


def test_a_scene_and_a_file_keep_the_case_and_other_columns_drop_it(user):
    user.sample("hours")
    user.studio.look(query=(2.5,))
    user.studio.commit(edits.add_scene(user.studio.document, "Two and a half hours"))
    assert user.sample("overlapping").view.query == ()
    user.studio.look(query=(1.0, 2.0))
    assert user.sample("separable").view.query == (1, 2)
    assert user.sample("penguins").view.query == ()
    user.studio.enter_scene(0)
    assert marked(user.settle() and user, "data") == [[2.5, 0.5]]
    saved = to_json(user.studio.document, sets := {})
    assert from_json(saved, list(sets)).moment.view.query == (2.5,)


def test_a_case_that_does_not_fit_the_points_is_not_drawn(user):
    user.sample("hours")
    user.studio.look(query=(1.0, 2.0))
    assert user.settle().query is None and not marked(user, "data")


def test_the_card_opens_the_form_and_its_cross_removes_the_case(user):
    user.sample("overlapping")
    user.studio.look(query=(-1.0, 2.0))
    panel = user.panel("data")
    marked(user.settle() and user, "data")
    click = Qt.MouseButton.LeftButton
    QTest.mouseClick(panel.viewport(), click, pos=panel.card.center().toPoint())
    user.dialog(Form).reject()
    cross = panel.card.topRight() + QPointF(-10, 10)
    QTest.mouseClick(panel.viewport(), click, pos=cross.toPoint())
    assert user.settle().query is None and len(user.frame.points) == 60


def test_an_export_has_the_working_and_the_line_made_by_hand(qapp, tmp_path):
    lesson = Lesson.of(Points.of([[2, 1], [-1, 0]], [0, 1]), Settings(scale=False))
    moment = edits.set_weights(Document.showing(lesson).moment.at(7), (0.1, 0.5, -0.25))
    moment = replace(moment, view=replace(moment.view, query=(2.0, 1.0)))
    export_headless(moment, Export(path := tmp_path / "case.svg"), "light", "en")
    assert "odds = exp(0.850) = 2.34" in path.read_text(encoding="utf-8")


def test_the_axes_widen_for_a_case_that_is_typed_beyond_them(user):
    user.sample("hours")
    user.press("Q", "Return")
    user.type(user.dialog(Form).fields[0], "12")
    user.settle()
    assert user.panel("data").area.contains(user.panel("data").target)


def test_the_case_lies_on_the_surface_in_3d(user):
    user.sample("overlapping")
    user.studio.look(query=(1.0, 1.0), data_3d=True)
    user.settle()
    [(x, level)] = marked(user, "data")
    user.go_to(300)
    [(later_x, height)] = marked(user, "data")
    panel = user.panel("data")
    assert later_x == approx(x) and height > level and not panel.card.contains(panel.case_pixel)


def test_the_card_leaves_most_of_a_softmax_plot_free(user):
    user.sample("clusters")
    user.studio.look(query=(1.0, -1.0))
    user.go_to(300)
    panel = user.panel("data")
    panel.grab()
    assert (
        0 < panel.card.width() * panel.card.height() < panel.area.width() * panel.area.height() / 4
    )
