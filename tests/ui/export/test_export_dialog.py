"""Exporting from the window."""

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from logit_gui.ui.export.dialog import ExportDialog


@pytest.fixture
def trained(user):
    user.sample("overlapping")
    user.go_to(300)
    return user


def fill(dialog, **values):
    for name, value in values.items():
        dialog.fields[name].selectAll()
        QTest.keyClicks(dialog.fields[name], str(value))


def save(user, dialog, path):
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    chooser = user.dialog(QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)
    chooser.accept()


def copied(user):
    QGuiApplication.clipboard().clear()
    user.press("Ctrl+C")
    user.wait_until(lambda: not QGuiApplication.clipboard().image().isNull())
    return QGuiApplication.clipboard().image()


def test_copying_takes_the_visible_panels_without_hover_marks(trained):
    plain = copied(trained)
    assert plain.size().toTuple() == (1920, 1080) and "Copied" in trained.notice
    png = QGuiApplication.clipboard().mimeData().data("image/png")
    assert QImage.fromData(png) == plain
    trained.hover(*trained.frame.points.x[0])
    assert trained.settle().hover.point is not None
    assert copied(trained) == plain
    trained.studio.look(maximised="loss")
    assert copied(trained) != plain
    QGuiApplication.clipboard().clear()


def test_there_is_nothing_to_export_without_points(user):
    user.press("Ctrl+E")
    assert "Place some points" in user.notice and not user.window.findChildren(ExportDialog)


def test_the_dialog_previews_and_explains_what_it_refuses(trained):
    trained.press("Ctrl+Shift+E")
    dialog = trained.dialog(ExportDialog)
    controls = [
        w for w in dialog.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    assert all(w.accessibleName() or w.text() for w in controls if w.window() is dialog)
    for values, cause in (
        ({"width": 99999}, "too large"),
        ({"width": 720, "first": 300}, "nothing"),
    ):
        fill(dialog, **values)
        assert cause in dialog.note.text() and not dialog.save_button.isEnabled()
    fill(dialog, first=0)
    assert dialog.save_button.isEnabled() and not dialog.note.text()
    trained.wait_until(lambda: dialog.preview.pixmap().size().toTuple() == (288, 288))


def test_an_animation_is_written_while_the_run_plays_on(trained, tmp_path):
    trained.press("Space", "Ctrl+Shift+E")
    dialog = trained.dialog(ExportDialog)
    fill(dialog, width=480, height=270, first=10, last=14)
    save(trained, dialog, tmp_path / "run")
    step = trained.moment.step
    trained.wait_until(lambda: not trained.window.tasks.running)
    assert trained.notice == "Wrote run.gif." and trained.moment.step > step
    with Image.open(tmp_path / "run.gif") as gif:
        assert (gif.size, gif.n_frames) == ((480, 270), 5)


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_stopping_halfway_leaves_the_old_file_and_nothing_else(trained, tmp_path, how):
    (path := tmp_path / "run.gif").write_text("old")
    trained.press("Ctrl+Shift+E")
    dialog = trained.dialog(ExportDialog)
    fill(dialog, last=100_000, frames=3000)
    save(trained, dialog, path)
    activity = trained.workspace.activity
    trained.wait_until(lambda: activity.isVisible() and len(list(tmp_path.iterdir())) == 2)
    if how == "cancel":
        trained.push(activity.cancel_button)
        trained.wait_until(lambda: len(list(tmp_path.iterdir())) == 1)
    else:
        trained.window.close()
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_cancelling_the_file_dialog_goes_back_to_the_choices(trained):
    trained.press("Ctrl+E")
    dialog = trained.dialog(ExportDialog)
    fill(dialog, width=777)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    chooser = trained.dialog(QFileDialog)
    assert not dialog.isVisible()
    QTest.keyClick(chooser, Qt.Key.Key_Escape)
    assert dialog.isVisible() and dialog.fields["width"].text() == "777"
