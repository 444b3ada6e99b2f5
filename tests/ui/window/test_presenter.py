"""In the hall: the pointer and the pen, clickers, held answers, controls and notes."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
import wakepy
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox
from pytest import approx

from logit_gui.core.goal import Goal, Target
from logit_gui.core.lesson import Document, Lesson, Moment, Scene
from logit_gui.core.pins import Pin
from logit_gui.core.points import Points
from logit_gui.core.settings import Settings
from logit_gui.core.view import PANELS
from logit_gui.ui.export.figure import Figure
from logit_gui.ui.window.presenter import screens
from logit_gui.ui.window.presenter.controls import Controls
from logit_gui.ui.window.scenes.pin_dialog import PinDialog

POINTS = Points.of(
    [[-2, -1], [-1, 2], [1, 0], [2, 1], [0, -2], [3, -1], [2, 0]], [0, 0, 0, 1, 1, 1, 0]
)
MOMENT = Moment(Lesson.of(POINTS, Settings(rate=0.001, batch="all", scale=False)))
PLAYED = MOMENT.at(40)
SCENES = (
    Scene(PLAYED, "One", r"The log-odds $\log\frac{p}{1-p}$ cost $5 and $10", notes="Breathe"),
    Scene(PLAYED, "Finished?", answer="No"),
    Scene(MOMENT, "Try", goal=Goal((Target("loss", high=0.55),), 30, ("rate",))),
)
RIGHT = Qt.MouseButton.RightButton


@pytest.fixture
def lecturer(open_window):
    user = open_window(Document(PLAYED, SCENES, 0))
    user.press("F5")
    user.settle()
    return user


def pick(picker, text):
    picker.setCurrentIndex(picker.findText(text))
    picker.activated.emit(picker.currentIndex())


def test_pointing_edits_nothing_in_any_panel(lecturer):
    for name in PANELS:
        lecturer.studio.look(maximised=name)
        lecturer.settle()
        before, view = lecturer.studio.document, lecturer.panel(name).viewport()
        for share in (0.3, 0.5, 0.8):
            spot = QPoint(round(view.width() * share), round(view.height() * share))
            for button in (Qt.MouseButton.LeftButton, RIGHT):
                lecturer.drag_on(view, spot, spot + QPoint(30, -20), button)
                QTest.mouseDClick(view, button, pos=spot)
        assert lecturer.studio.document == before, name
    assert not lecturer.workspace.edited.isVisible()


def test_editing_is_one_key_away_and_is_seen_until_undone(lecturer):
    # The caption grows when its formula has been typeset.
    lecturer.wait_until(lambda: lecturer.window.typesetter.svg(r"\log\frac{p}{1-p}"))
    lecturer.settle()
    badge, area = lecturer.workspace.edited, lecturer.panel("data").area
    lecturer.press("E")
    lecturer.click(-3, 1)
    lecturer.press("]")
    lecturer.settle()
    assert badge.isVisible() and badge.text.toolTip() == "Edited: points +1 · Learning rate 0.002"
    assert lecturer.panel("data").area == area
    lecturer.press("Ctrl+Z", "Ctrl+Z", "Escape")
    lecturer.click(-3, 1)
    assert lecturer.settle().points is POINTS and not badge.isVisible()
    assert lecturer.window.presenting


def test_editing_ends_with_its_scene_and_gives_the_arrow_keys_back(lecturer):
    lecturer.press("E", "L", "PgDown")
    lecturer.settle()
    lecturer.click(-3, 1)
    lecturer.press("Up")
    assert (lecturer.studio.document.scene, lecturer.window.session.hand) == (0, "pointer")
    assert not lecturer.studio.modified


def test_the_pen_pins_what_it_clicks_and_the_pin_follows(lecturer):
    lecturer.press("D")
    lecturer.click(-1, 2)
    assert lecturer.studio.document.scenes[0].moment.pins == (Pin("point", 1),)
    lecturer.press("E")
    lecturer.drag((-1, 2), (-3, 1))
    lecturer.press("D")
    lecturer.settle()
    lecturer.click(-1, 2, RIGHT)
    assert lecturer.moment.pins
    lecturer.click(-3, 1, RIGHT)
    assert not lecturer.moment.pins
    lecturer.press("Ctrl+Z")
    lecturer.click(20, lecturer.settle().shot.loss, panel="loss")
    point, step = lecturer.moment.pins
    assert (point, step.on, step.which) == (Pin("point", 1), "step", approx(20, abs=2))


@pytest.mark.parametrize("kind", ["paths", "bars"])
def test_the_pen_labels_a_weight(lecturer, kind):
    lecturer.studio.look(maximised="weights", weights=kind)
    lecturer.press("D")
    weight = lecturer.settle().shot.weights[1]
    spot = lecturer.pixel(40 if kind == "paths" else 1, weight, "weights")
    QTest.mouseDClick(lecturer.panel("weights").viewport(), Qt.MouseButton.LeftButton, pos=spot)
    dialog = lecturer.dialog(PinDialog)
    QTest.keyClicks(dialog.text, "slope")
    QTest.keyClick(dialog.text, Qt.Key.Key_Return)
    assert lecturer.moment.pins == (Pin("weight", 1, "slope"),)


def test_ink_edits_nothing_and_goes_with_the_scene(lecturer):
    lecturer.press("D")
    lecturer.drag((-1, 2), (2, 1))
    assert lecturer.panel("data").pen.strokes and lecturer.moment == PLAYED
    lecturer.press("Down")
    lecturer.settle()
    assert not lecturer.panel("data").pen.strokes


def test_labels_are_made_and_removed_by_keyboard_and_are_exported(lecturer):
    lecturer.press("A")
    dialog = lecturer.dialog(PinDialog)
    QTest.keyClick(dialog.kind, Qt.Key.Key_Up)
    QTest.keyClicks(dialog.text, "<b>slope")
    QTest.keyClick(dialog.text, Qt.Key.Key_Return)
    assert lecturer.moment.pins == (Pin("weight", 1, "<b>slope"),)
    figure = Figure(lecturer.window.session, ("data", "loss"), (1280, 720))
    assert figure.svg(lecturer.settle()).count(b"&lt;b&gt;slope") == 1
    figure.close()
    lecturer.activate()
    lecturer.press("A")
    dialog = lecturer.dialog(PinDialog)
    QTest.keyClick(dialog.kind, Qt.Key.Key_End)
    QTest.keyClick(dialog.remove, Qt.Key.Key_Space)
    assert not lecturer.moment.pins


def test_a_clicker_turns_scenes_gives_the_answer_and_blanks(lecturer):
    caption, status = lecturer.workspace.caption, lecturer.workspace.status
    lecturer.press("Down", "F5")
    lecturer.settle()
    assert (caption.title.text(), status.figures, status.sentence) == ("Finished?", "", "")
    assert caption.answer.text() != "No"
    for key, waking in (("B", "B"), (".", "PgDown"), ("B", "Escape")):
        lecturer.press(key)
        lecturer.settle()
        assert lecturer.window.grab().toImage().pixelColor(200, 200) == QColor("black")
        lecturer.press(waking)
        assert not lecturer.window.screens.blank.isVisible() and lecturer.studio.holding_back
        lecturer.wait_until(lecturer.workspace.data_panel.hasFocus)
    lecturer.press("Down")
    lecturer.settle()
    assert caption.answer.text() == "No" and status.figures and status.sentence
    lecturer.press("Up")
    assert lecturer.studio.document.scene == 0


def test_the_tabs_of_replaced_controls_cannot_be_pressed(lecturer):
    lecturer.press("S")
    old = lecturer.workspace.pane.tabs
    for _ in range(2):
        lecturer.workspace.toggle_pane("settings")
    assert [tab.isVisible() for tab in old] == [False] * 3


def test_settings_threshold_weights_and_panels_without_leaving(lecturer):
    lecturer.press("S")
    controls = lecturer.workspace.pane
    lecturer.type(controls.settings.controls["l2"], "0.5")
    lecturer.push(controls.tabs[1])
    lecturer.type(controls.model.threshold, "0.3")
    lecturer.settle()
    lecturer.type(controls.model.weights[2], "-1.5")
    lecturer.push(controls.tabs[2])
    pick(controls.panels.below, "Metrics")
    frame = lecturer.settle()
    assert (frame.stage.settings.l2, frame.view.threshold, frame.shot.weights[2]) == (
        0.5,
        0.3,
        -1.5,
    )
    assert lecturer.panel("metrics").isVisible()
    lecturer.press("Escape")
    assert lecturer.window.presenting and not controls.isVisible()


def test_a_goal_is_met_by_its_own_means_alone(lecturer):
    bar = lecturer.workspace.caption.goal
    lecturer.press("Down", "Down", "Down", "End")
    lecturer.settle()
    assert bar.task.text() == "Reach loss ≤ 0.55 by step 30. You may change: Learning rate."
    assert (lecturer.moment.step, bar.verdict.text()) == (30, "Not yet")
    lecturer.press("S")
    assert not lecturer.workspace.pane.settings.controls["scale"].isEnabled()
    lecturer.press("S", "E")
    lecturer.settle()
    lecturer.click(-3, 1)
    assert "locked" in lecturer.notice
    assert not lecturer.workspace.notice.geometry().intersects(
        lecturer.workspace.caption.geometry()
    )
    lecturer.type(lecturer.workspace.playback_bar.rate, "1")
    lecturer.press("Space")
    assert lecturer.settle().shot.loss <= 0.55 and bar.verdict.text() == "✓ Goal met"
    lecturer.push(bar.button)
    lecturer.click(-3, 1)
    assert len(lecturer.settle().points) == 8 and bar.verdict.text() == "Unlocked"


def test_a_teacher_solves_a_task_and_ticks_the_box(open_window):
    user = open_window(Document(MOMENT, (replace(SCENES[2], goal=None),), 0))
    user.set(rate=1)
    loss = user.go_to(12).shot.loss
    user.press("Ctrl+L")
    editor = user.workspace.pane.goal
    QTest.mouseClick(editor.wanted, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    user.settle()
    goal = user.studio.document.scenes[0].goal
    assert (goal.steps, goal.unlocked) == (12, ("rate",))
    assert loss <= goal.targets[0].high < loss + 0.01
    second = editor.targets[1]
    for index in reversed(range(second["measure"].count())):
        pick(second["measure"], second["measure"].itemText(index))
        user.settle()
    pick(second["measure"], "recall")
    user.settle()
    user.type(second["low"], "60%")
    assert user.studio.document.scenes[0].goal.targets[1:] == (Target("recall", 0.6),)
    user.push(user.workspace.caption.goal.button)
    assert user.studio.lock and user.moment == MOMENT


def test_formulas_are_typeset_outside_the_window(lecturer):
    typesetter = lecturer.window.typesetter
    assert typesetter.svg(r"\frac{") == ""
    lecturer.wait_until(lambda: typesetter.svg(r"\frac{") is None)
    assert "<path" in typesetter.svg(r"\log\frac{p}{1-p}")


def test_notes_need_a_second_screen(lecturer, monkeypatch):
    assert not lecturer.window.screens.speaker.isVisible()
    lecturer.press("Ctrl+L", "Escape")
    assert not lecturer.window.presenting and lecturer.workspace.pane is None
    monkeypatch.setattr(screens, "other_screen", lambda screen: screen)
    lecturer.press("F5")
    speaker = lecturer.window.screens.speaker
    assert speaker.isVisible() and "Breathe" not in speaker.notes.text()  # It may be the projector.
    lecturer.push(speaker.accept)
    assert speaker.notes.text() == "Breathe"
    lecturer.window.present(False)
    assert not speaker.isVisible()
    lecturer.window.present(True)
    assert lecturer.window.screens.speaker.notes.text() == "Breathe"


def test_no_option_is_cut_off_on_a_small_projector(lecturer):
    lecturer.window.showNormal()
    lecturer.window.resize(1024, 768)
    lecturer.press("S")
    controls = lecturer.window.findChild(Controls)
    controls.turn_to(2)
    lecturer.settle()
    QTest.qWait(50)
    boxes = [box for box in controls.panels.findChildren(QCheckBox) if box.isVisible()]
    assert len(boxes) > 4 and all(box.sizeHint().width() <= box.width() for box in boxes)


@pytest.mark.parametrize("refused", [False, True])
def test_the_screen_is_kept_awake_while_presenting(user, monkeypatch, refused):
    calls = []

    @contextmanager
    def presenting(on_fail):
        calls.append("awake")
        if refused:
            raise RuntimeError
        yield
        calls.append("asleep")

    monkeypatch.setattr(wakepy.keep, "presenting", presenting)
    user.press("F5")
    user.wait_until(lambda: calls == ["awake"])
    assert not user.notice
    user.press("Escape")
    user.wait_until(lambda: calls == ["awake", "asleep"][: 2 - refused])
