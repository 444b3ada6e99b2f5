"""Opening, saving, recovery and scenes."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from logit_gui.files.lessons import lesson_file

TABLE = "a<b,<img src=x>,ok\n1,2,yes\n2,1,no\n3,oops,no\n4,4,no\n0,1,yes\n"


def pick_file(user, keys, path):
    user.press(keys)
    dialog = user.dialog(QFileDialog)
    user.type(dialog.findChild(QLineEdit, "fileNameEdit"), str(path))
    user.activate()
    return user.settle()


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(TABLE)
    return path


def test_opening_a_table_names_the_axes_reports_bad_rows_and_can_be_undone(user, table):
    user.click(1, 1)
    frame = pick_file(user, "Ctrl+O", table)
    assert (frame.points.y.tolist(), frame.stage.settings.scale) == ([1, 0, 0, 1], True)
    assert user.workspace.data_panel.across.title == "x₁ = a<b"
    assert "1 (at line 4)" in user.notice
    user.press("Ctrl+Z")
    assert len(user.settle().points) == 1


def test_pasting_and_dropping_share_the_reader(user, table):
    QGuiApplication.clipboard().setText(TABLE.replace(",", "\t"))
    user.press("Ctrl+V")
    pasted = user.settle().points
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(table))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPointF(200, 300), *how), QDropEvent(QPointF(200, 300), *how)):
        QApplication.sendEvent(user.window.windowHandle(), event)
    assert user.settle().points is not pasted
    assert user.frame.points.x.tolist() == pasted.x.tolist()


def test_a_lesson_reopens_bit_for_bit(user, open_window, tmp_path):
    user.sample("spiral", degree=4, optimizer="adam")
    user.go_to(333)
    user.click(0, 0.5)
    saved = user.go_to(900)
    assert user.window.isWindowModified()
    pick_file(user, "Ctrl+S", tmp_path / "mine")
    assert not user.window.isWindowModified()
    assert user.window.windowTitle().startswith("mine.logit")
    opened = pick_file(open_window(), "Ctrl+O", tmp_path / "mine.logit")
    assert opened.shot.weights.tolist() == saved.shot.weights.tolist()
    assert (opened.shot.step, opened.view) == (900, saved.view)


def test_a_failed_open_or_save_says_why_and_leaves_the_work(user, tmp_path):
    work = user.sample("xor").moment
    (tmp_path / "bad.logit").write_bytes(b"PK nonsense")
    user.window.documents.open(tmp_path / "bad.logit")
    assert user.settle().moment is work
    assert "bad.logit" in user.notice
    user.window.documents.save_to(tmp_path / "missing" / "x.logit")
    user.settle()
    assert "x.logit" in user.notice
    assert user.window.isWindowModified()


def test_undoing_an_open_does_not_save_over_the_opened_lesson(user, tmp_path):
    user.sample("xor")
    lesson_file.save(user.studio.document, tmp_path / "theirs.logit")
    user.window.documents.open(tmp_path / "theirs.logit")
    user.settle()
    user.press("Ctrl+Z")
    assert user.studio.origin.path is None


def test_replaying_to_a_very_late_step_shows_progress_and_can_be_cancelled(user):
    user.sample("overlapping")
    user.studio.seek(10**13)
    user.wait_until(user.workspace.activity.isVisible)
    user.push(user.workspace.activity.cancel_button)
    frame = user.settle()
    assert 0 < frame.shot.step == frame.moment.step < 10**13


def test_each_window_keeps_its_own_work_and_the_next_start_offers_it(open_window):
    first, second = open_window(), open_window()
    first.sample("xor")
    second.sample("hours")
    folder = first.window.documents.autosave
    first.wait_until(lambda: folder.recovery.others() and folder.recovery.path.exists())
    assert folder.abandoned() == []
    assert first.window.close()
    third = open_window()
    third.window.offer_unsaved_work()
    third.push(third.workspace.notice.buttons[0])
    assert third.settle().points.x.tolist() == first.moment.stage.points.x.tolist()
    assert third.window.isWindowModified()
    assert third.window.documents.autosave.abandoned() == []


def shelved(user):
    entries = user.window.documents.autosave.abandoned()
    return [len(entry.load().moment.stage.points) for entry in entries]


@pytest.mark.parametrize("command", ["new", "sample-xor", "lesson-separable", "table"])
def test_drawn_points_are_set_aside_when_others_replace_them(user, table, command):
    user.click(1, 1)
    user.click(2, 2)
    user.window.documents.open(table) if command == "table" else user.choose(command)
    user.studio.pause()
    assert len(user.settle().points) != 2
    user.choose("sample-rings")
    user.choose("sample-moons")
    assert shelved(user) == [2]


def test_undoing_a_restore_does_not_lose_the_work(user):
    user.click(1, 1)
    user.press("Ctrl+N")
    documents = user.window.documents
    documents.restore(*documents.autosave.abandoned())
    assert (len(user.settle().points), shelved(user)) == (1, [])
    user.press("Ctrl+Z")
    assert (len(user.settle().points), shelved(user)) == (0, [1])


def test_save_follows_its_own_document_through_undo_and_new(user, tmp_path):
    documents = user.window.documents
    for x, name in ((1, "first.logit"), (2, "second.logit")):
        user.click(x, x)
        documents.save_to(tmp_path / name)
        user.settle()
    user.press("Ctrl+Z")
    assert user.studio.origin.path.name == "second.logit"
    documents.save_to(tmp_path / "third.logit")
    documents.new(2)
    user.settle()
    assert user.studio.origin.path is None


def test_a_title_still_being_typed_goes_to_its_own_scene(user):
    user.press("Ctrl+Shift+N", "Ctrl+Shift+N")
    user.settle()
    user.press(*"REST", "PgUp")
    assert [scene.title.lower() for scene in user.studio.document.scenes] == ["scene 1", "rest"]
    assert user.window.session.tool == "point"


def test_scenes_are_edited_undoably_and_playing_in_one_does_not_spoil_it(user):
    user.sample("xor")
    user.press("Ctrl+Shift+N", "Return")
    user.sample("hours")
    user.press("Ctrl+Shift+N")
    user.settle()
    pane = user.workspace.pane
    user.type(pane.title, "<b>Hours")
    user.type(pane.play_to, "4")
    pane.caption.setFocus()
    QTest.keyClicks(pane.caption, "Pass or fail")
    user.workspace.data_panel.setFocus()
    user.push(pane.up)
    user.press("PgDown")
    assert user.settle().points.columns == 2
    user.click(0, 0)
    user.press("PgUp")
    assert user.settle().moment.step == 4
    assert (user.workspace.caption.title.text(), user.workspace.caption.caption.text()) == (
        "<b>Hours",
        "Pass or fail",
    )
    user.press("PgDown")
    assert len(user.settle().points) == 60
    user.click(0, 0)
    user.push(pane.update_button)
    assert len(user.studio.document.scenes[1].moment.stage.points) == 61
    user.push(pane.delete)
    assert len(user.studio.document.scenes) == 1
    user.press("Ctrl+Z")
    assert [scene.title for scene in user.studio.document.scenes] == ["<b>Hours", "Scene 1"]


def test_the_offer_of_unsaved_work_is_kept_from_the_class_and_made_again(open_window):
    first = open_window()
    first.sample("xor")
    assert first.window.close()
    second = open_window()
    second.window.offer_unsaved_work()
    assert "unsaved work" in second.notice
    second.press("F5")
    assert not second.notice
    third = open_window()
    third.window.offer_unsaved_work()
    assert "unsaved work" in third.notice


def test_a_scene_s_axes_span_what_it_plays(user):
    user.sample("xor")
    user.press("End")
    user.settle()
    user.press("Home", "Ctrl+Shift+N")
    user.settle()
    user.type(user.workspace.pane.play_to, "5")
    user.studio.enter_scene(0)
    assert user.settle().moment.step == 5 and user.panel("loss").across.high == 50
