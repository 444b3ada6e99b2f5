"""The main window: it ties the menus, the workspace and the documents to one session."""

import math
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
    QMoveEvent,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QMenuBar, QWidget

from logit_gui.core.lesson import Document
from logit_gui.core.messages import InputError
from logit_gui.files.resources import resource
from logit_gui.studio.frame import Frame
from logit_gui.studio.rewording import reword_built_in
from logit_gui.ui.base import preferences
from logit_gui.ui.base.actions import Actions
from logit_gui.ui.base.session import Session, explain
from logit_gui.ui.base.theme import THEMES, Look, system_theme
from logit_gui.ui.base.translation import tr, translated, use_language
from logit_gui.ui.controls import dialogs
from logit_gui.ui.controls.tasks import Tasks
from logit_gui.ui.plotting.panel import Panel
from logit_gui.ui.window.documents import Documents
from logit_gui.ui.window.gallery import Sampler
from logit_gui.ui.window.menus.bar import menu_bar
from logit_gui.ui.window.presenter.screens import Blank, Screens
from logit_gui.ui.window.scenes.typesetter import Typesetter
from logit_gui.ui.window.workspace import DRAWER_WIDTH, Workspace

_USUAL_SIZE, _LEAST_SIZE = QSize(1280, 720), QSize(960, 560)
_PRESENTER_SIZE = (700, 510)
"""A presenter's screen is laid out as if it had at least this many pixels, however many it has."""
_BESIDE_CONTROLS = 580


class Window(QMainWindow):
    def __init__(
        self,
        document: Document | None = None,
        theme: str | None = None,
        language: str | None = None,
    ) -> None:
        super().__init__()
        self.preferred = {
            "theme": theme or preferences.recall("theme"),
            "language": language or preferences.recall("language"),
        }
        self.presenting = self._painted = self._may_lose_work = self._closed = False
        self._before_presenting = QByteArray()
        self._offer: str | None = None
        self._shown: object = None
        self._pictured: object = None
        self._scene: object = None
        self.screens: Screens | None = None
        self.session = Session(document or Document.blank(), Look(THEMES["light"]), self)
        self.tasks, self.sampler = Tasks(self.session), Sampler(self.session)
        self.typesetter = Typesetter(self.session)
        self.documents = Documents(self.session, self.tasks, self)
        self.setWindowIcon(QIcon(str(resource("icons", "app.svg"))))
        self.setAcceptDrops(True)
        self._allow_for_screen()
        self.resize(_USUAL_SIZE.boundedTo(dialogs.room_on_screen(self)))
        for geometry in preferences.recall_list("geometry", QByteArray):
            self.restoreGeometry(geometry)
        self._restyle(force=True)
        self._build(preferences.recall_list("sizes", QByteArray), preferences.recall("pane"))
        self.session.framed.connect(self._show_frame)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        QApplication.instance().focusChanged.connect(self._focus_changed)  # type: ignore[union-attr]
        self._show_frame(self.session.studio.frame())

    def _build(self, sizes: list[QByteArray], pane: str) -> None:
        use_language(self.preferred["language"])
        reword_built_in(self.session.studio, translated)
        self.commands = Actions(self.session, self)
        self.setMenuBar(menu_bar(self, self.commands))
        self.workspace = Workspace(
            self.session, self.commands, self.tasks, self.sampler, self.typesetter
        )
        self.setCentralWidget(self.workspace)
        self.workspace.panel_area.restore_sizes(sizes)
        self.workspace.toggle_pane(pane if pane in ("settings", "scenes") else "")
        self.workspace.pane_toggled.connect(self._restyle)
        self.workspace.data_panel.setFocus()
        self.session.show_again()

    @property
    def pane(self) -> str:
        return self.workspace.pane_in_window

    def _show_frame(self, frame: Frame) -> None:
        studio = self.session.studio
        moment, undo = frame.moment, studio.undo_stack
        if (
            pictured := (studio.origin, studio.document.scene, moment.view.panels, moment.view.box)
        ) != self._pictured:
            self._pictured = pictured
            self.session.wiped.emit()
        if (scene := (studio.origin, studio.document.scene)) != self._scene:
            self._scene = scene
            if self.presenting and self.session.hand == "edit":  # Editing ends with its scene.
                self.take_up("pointer")
        state = (
            moment.lesson,
            moment.view,
            studio.document.scenes,
            studio.document.scene,
            studio.lock,
            studio.origin.saved,
            studio.origin.path,
            self.commands,
        )
        if (shown := (state, len(undo.past), len(undo.future))) == self._shown:
            return  # Only the playhead has moved.
        self._shown = shown
        self.commands.refresh()
        path = studio.origin.path
        name = path.name.replace("[*]", "[*][*]") if path else tr("Untitled")
        self.setWindowTitle(f"{name}[*] — logit-gui")
        self.setWindowModified(studio.modified)

    def offer_unsaved_work(self) -> None:
        """Once. After that it waits under File ▸ Unsaved work."""
        entries = self.documents.autosave.abandoned()
        if entries and entries[0].path.name != preferences.recall("offered"):
            entry = entries[0]
            preferences.remember("offered", entry.path.name)
            text = tr("There is unsaved work from {time:%Y-%m-%d %H:%M}.", time=entry.modified)
            self.session.say(text, {tr("Restore"): lambda: self.documents.restore(entry)})
            self._offer = text

    def _withdraw_offer(self) -> None:
        """It is not for the class, and so is made again at the next start."""
        notice = self.workspace.notice
        if not notice.isHidden() and notice.text.text() == self._offer:
            notice.hide()
            preferences.remember("offered", "")

    # Theme, language and presenting

    def prefer(self, name: str, value: str) -> None:
        self.preferred[name] = value
        preferences.remember(name, value)
        if name == "theme":
            self._restyle()
            return
        self.present(False)
        for action in self.commands.by_name.values():
            self.removeAction(action)
        self.commands.deleteLater()
        self._build(self.workspace.panel_area.sizes_state(), self.pane)

    def _allow_for_screen(self) -> None:
        self.setMinimumSize(_LEAST_SIZE.boundedTo(dialogs.room_on_screen(self)))

    def _follow_system(self) -> None:
        self._restyle()

    def _restyle(self, force: bool = False) -> None:
        theme = THEMES.get(self.preferred["theme"]) or THEMES[system_theme()]
        if self.presenting:
            scale = min(self.width() / _PRESENTER_SIZE[0], self.height() / _PRESENTER_SIZE[1])
            look = chrome = Look(theme, round(scale, 1))
            if self.workspace.pane:  # The plots make do with what the controls leave them.
                room = (self.width() - DRAWER_WIDTH * chrome.scale) / _BESIDE_CONTROLS
                look = Look(theme, round(max(1.0, min(scale, room)), 1))
        else:
            growth = min(self.width() / _USUAL_SIZE.width(), self.height() / _USUAL_SIZE.height())
            look, chrome = Look(theme, max(1.0, math.floor(growth * 3.5) / 4)), Look(theme)
        if force or chrome != self.session.chrome:
            QApplication.setPalette(chrome.palette())
            self.setStyleSheet(chrome.style_sheet())
        if (look, chrome) != (self.session.look, self.session.chrome):
            self.session.restyle(look, chrome)

    def present_from_start(self) -> None:
        if self.session.studio.document.current_scene and not self.presenting:
            self.session.studio.enter_scene(0)
        self.present(True)

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        self._allow_for_screen()
        self.menuBar().setVisible(not presenting)
        self.workspace.present(presenting)
        self.take_up("pointer" if presenting else "edit")
        if presenting:
            self._before_presenting = self.saveGeometry()
            self._withdraw_offer()
            self.workspace.panel_area.take_focus()
        full, state = Qt.WindowState.WindowFullScreen, self.windowState()
        self.setWindowState(state | full if presenting else state & ~full)
        self._release_screens()
        if presenting:
            self.winId()  # `Screens` follows the native window from screen to screen.
            self.screens = Screens(self.session, self.typesetter, self)
        self._restyle()
        self.commands.refresh()
        self.session.show_again()

    def _release_screens(self) -> None:
        if self.screens:
            self.screens.close()
            self.screens = None

    def take_up(self, hand: str) -> None:
        """The pen or editing is put down by choosing it again."""
        hand = self._usual_hand if hand == self.session.hand else hand
        if self.presenting:  # The line's tool would keep the clicker's arrow keys.
            self.session.tool = "point"
        self.session.hand = hand
        self.session.show_again()

    @property
    def _usual_hand(self) -> str:
        return "pointer" if self.presenting else "edit"

    def blank(self) -> None:
        if self.screens:
            self.session.studio.pause()
            self.screens.blank.cover()

    def escape(self) -> None:
        """Backs out of one thing at a time."""
        if self.workspace.activity.isVisible():
            self.workspace.activity.cancel()
        elif self.session.hand != self._usual_hand:
            self.take_up(self._usual_hand)
            self.session.wiped.emit()
        elif self.presenting and self.workspace.pane:
            self.workspace.toggle_pane("")
        elif self.presenting:
            self.present(False)
        elif self.workspace.notice.isVisible():
            self.workspace.notice.hide()
        elif self.focusWidget() and not isinstance(self.focusWidget(), Panel):
            self.workspace.panel_area.take_focus()
        else:
            self.session.studio.look(maximised="")

    # Qt's events

    def _focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        # Qt hands a focus that nothing holds to some button, which would then swallow Space.
        vanished = (
            old is not None and old.window() is self and not (old.isVisible() and old.isEnabled())
        )
        if vanished or self.focusWidget() is None:
            QTimer.singleShot(0, self, self._focus_a_panel)
        control = (
            new is not None
            and new.window() is self
            and not isinstance(new, Panel | QLineEdit | QMenuBar)
        )
        self.commands.lend_keys(control)
        self.commands.refresh()

    def _focus_a_panel(self) -> None:
        if not isinstance(self.focusWidget(), QLineEdit | Blank):
            self.workspace.panel_area.take_focus()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self.session, self.session.start)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.commands.trigger_typed(event)

    def moveEvent(self, event: QMoveEvent) -> None:
        self._allow_for_screen()  # It may be on the projector now.

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()
        if self.screens:
            self.screens.blank.setGeometry(self.rect())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(urls[0].isLocalFile() if urls else event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        with self.session.guard():
            if urls := event.mimeData().urls():
                self.documents.open(Path(urls[0].toLocalFile()))
            else:
                self.documents.paste(event.mimeData().text())

    def quit_regardless(self) -> None:
        self._may_lose_work = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        """It asks nothing, unless the work cannot be kept."""
        if self._closed:
            return
        self.tasks.close()
        try:
            self.documents.autosave.save_now()
        except (InputError, MemoryError) as error:
            if not self._may_lose_work:
                event.ignore()
                question = tr(
                    "Your work cannot be kept for next time. {cause}", cause=explain(error)
                )
                choices = {
                    tr("Save as…"): self.documents.save_as,
                    tr("Quit anyway"): self.quit_regardless,
                }
                dialogs.ask(self, question, choices)
                return
        self._closed = True
        preferences.remember(
            "geometry", self._before_presenting if self.presenting else self.saveGeometry()
        )
        preferences.remember("sizes", self.workspace.panel_area.sizes_state())
        preferences.remember("pane", self.pane if self.pane == "settings" else "")
        self._release_screens()
        self.documents.autosave.close()
        self.session.close()
