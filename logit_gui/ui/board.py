"""All that stands under the menus. It is built anew when the language changes."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from logit_gui.studio.frame import Frame
from logit_gui.ui import widgets
from logit_gui.ui.actions import Actions
from logit_gui.ui.cards import Cards
from logit_gui.ui.desk import Desk
from logit_gui.ui.gallery import Gallery, Sampler, Welcome
from logit_gui.ui.i18n import tr
from logit_gui.ui.notice import Notice
from logit_gui.ui.plot import Plot
from logit_gui.ui.pointer import PointEditor
from logit_gui.ui.race_bar import RaceBar
from logit_gui.ui.scenes import CaptionBar, ScenesPane
from logit_gui.ui.settings_pane import SettingsPane
from logit_gui.ui.status import Status
from logit_gui.ui.tasks import Activity, Tasks
from logit_gui.ui.toolbar import Toolbar
from logit_gui.ui.transport import Transport


class _Drawer(QFrame):
    """Holds the settings or the scenes, beside the panels."""

    def __init__(self, desk: Desk, close: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(272)
        self.title = widgets.label(role="heading")
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(1, 3, 1, 4)
        layout.setSpacing(0)
        layout.addWidget(
            widgets.row(
                12,
                self.title,
                None,
                widgets.icon_button(desk, "close", tr("Close"), close),
                3,
                spacing=0,
            )
        )
        layout.addWidget(self.scroller)
        self.hide()


class Board(QWidget):
    def __init__(self, desk: Desk, actions: Actions, tasks: Tasks, sampler: Sampler) -> None:
        super().__init__()
        self._desk, self._actions, self._sampler = desk, actions, sampler
        self._presenting = False
        self.pane_name = ""
        self.pane: SettingsPane | ScenesPane | None = None
        self.race_bar: RaceBar | None = None
        self.toolbar, self.caption = Toolbar(desk, actions), CaptionBar(desk, actions)
        self.cards = Cards(desk)
        self.canvas = cast(PointEditor, self.cards.panel("data"))
        self.welcome = Welcome(desk, sampler, self.canvas)
        self._drawer = _Drawer(desk, lambda: self.toggle_pane(self.pane_name))
        self.transport, self.status = Transport(desk, actions), Status(desk)
        self.activity = Activity(desk, tasks)
        middle = QHBoxLayout()
        middle.setSpacing(8)
        middle.addWidget(self.cards, 1)
        middle.addWidget(self._drawer)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 4)
        layout.setSpacing(5)
        layout.addWidget(self.toolbar)
        layout.addWidget(self.caption)
        layout.addLayout(middle, 1)
        layout.addWidget(self.transport)
        layout.addWidget(widgets.row(self.status, self.activity))
        self.notice = Notice(desk, self)
        desk.framed.connect(self._show_frame)

    def _show_frame(self, frame: Frame) -> None:
        document = self._desk.studio.document
        self.caption.show_document(document)
        self.status.use_two_lines(
            self._presenting and (document.scene is None or frame.phase is not None)
        )
        self.welcome.setVisible(
            not len(frame.points) and not self._presenting and self.canvas.width() > 420
        )
        if self.pane:
            self.pane.show_frame(frame)
        if frame.racing and self.race_bar is None:
            self.race_bar = RaceBar(self._desk)
            self._layout.insertWidget(self._layout.indexOf(self.transport), self.race_bar)
        if self.race_bar:
            # While presenting, the loss panel's key names the runs.
            self.race_bar.setVisible(
                frame.racing and not (self._presenting and "loss" in frame.view.panels)
            )
            if frame.racing:
                self.race_bar.show_frame(frame, self._presenting)

    def toggle_pane(self, name: str) -> None:
        self.pane_name = "" if name == self.pane_name else name
        self.pane = None
        if self.pane_name:
            self.pane = (
                SettingsPane(self._desk)
                if name == "settings"
                else ScenesPane(self._desk, self._actions)
            )
            self._drawer.title.setText(self._actions[name].text())
            self._drawer.scroller.setWidget(self.pane)
            self.pane.show_frame(self._desk.studio.frame())
        self._drawer.setVisible(bool(self.pane) and not self._presenting)
        self._actions.refresh()

    def name_scene(self) -> None:
        """Put the cursor in the title, where typing cannot set off the window's keys."""
        if self.pane_name != "scenes":
            self.toggle_pane("scenes")
        if isinstance(self.pane, ScenesPane) and not self._presenting:
            self.pane.show_frame(self._desk.studio.frame())
            self.pane.title.setFocus()
            self.pane.title.selectAll()

    def panel_in_focus(self) -> Plot:
        focused = self.focusWidget()
        return focused if isinstance(focused, Plot) else self.canvas

    def reset_layout(self) -> None:
        self.cards.reset_sizes()
        self.toggle_pane(self.pane_name)

    def show_gallery(self) -> None:
        gallery, button = Gallery(self._desk, self._sampler, self), self.toolbar.buttons["samples"]
        gallery.move(button.mapToGlobal(button.rect().bottomLeft()))
        gallery.show()
        # The popup takes the pointer without the button hearing that it has left.
        button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)

    def present(self, presenting: bool) -> None:
        self._presenting = presenting
        self.toolbar.setVisible(not presenting)
        self._drawer.setVisible(bool(self.pane) and not presenting)
        self._layout.setContentsMargins(8, 8 if presenting else 2, 8, 4)
        for part in (self.cards, self.transport):
            part.present(presenting)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()
