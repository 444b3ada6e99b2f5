"""All that stands under the menus. It is built anew when the language changes."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from logit_gui.core.pins import Pin
from logit_gui.studio.frame import Frame
from logit_gui.ui.base.actions import Actions
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.controls import widgets
from logit_gui.ui.controls.notice import Notice
from logit_gui.ui.controls.tasks import Activity, Tasks
from logit_gui.ui.panels.data.point_editor import PointEditor
from logit_gui.ui.plotting.panel import Panel
from logit_gui.ui.window.findings import Findings
from logit_gui.ui.window.gallery import Gallery, Sampler, Welcome
from logit_gui.ui.window.panel_area import PanelArea
from logit_gui.ui.window.playback_bar import PlaybackBar
from logit_gui.ui.window.presenter.controls import Controls
from logit_gui.ui.window.presenter.edited_badge import EditedBadge
from logit_gui.ui.window.race_bar import RaceBar
from logit_gui.ui.window.scenes.caption_bar import CaptionBar
from logit_gui.ui.window.scenes.pane import ScenesPane
from logit_gui.ui.window.scenes.pin_dialog import PinDialog
from logit_gui.ui.window.scenes.typesetter import Typesetter
from logit_gui.ui.window.settings_pane import SettingsPane
from logit_gui.ui.window.status import Status
from logit_gui.ui.window.toolbar import Toolbar

DRAWER_WIDTH = 272
_PRESENTER_TOOLS = {"pointer": "pointer", "pen": "pen", "editing": "point", "controls": "settings"}


class _Drawer(QFrame):
    """Holds the settings or the scenes, beside the panels."""

    def __init__(self, session: Session, close: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "framed")
        self._session = session
        session.restyled.connect(self._fit)
        self._fit()
        self.title = widgets.label(role="heading")
        self.tabs = QHBoxLayout()
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(1, 3, 1, 4)
        layout.setSpacing(0)
        heading = QWidget()
        heading.setLayout(self.tabs)
        self.tabs.setContentsMargins(0, 0, 0, 0)
        self.tabs.addWidget(self.title)
        closer = widgets.icon_button(session, "close", tr("Close"), close)
        layout.addWidget(widgets.row(12, heading, None, closer, 3, spacing=0))
        layout.addWidget(self.scroller)
        self.hide()

    def _fit(self) -> None:
        self.setFixedWidth(round(DRAWER_WIDTH * self._session.chrome.scale))

    def hold(self, pane: QWidget, title: str) -> None:
        """The presenter's pane has tabs in place of a title."""
        self.title.setText(title)
        self.title.setVisible(not isinstance(pane, Controls))
        for tab in pane.tabs if isinstance(pane, Controls) else ():
            self.tabs.addWidget(tab)
            pane.destroyed.connect(tab.hide)
            pane.destroyed.connect(tab.deleteLater)
        self.scroller.setWidget(pane)


class Workspace(QWidget):
    pane_toggled = Signal()

    def __init__(
        self,
        session: Session,
        actions: Actions,
        tasks: Tasks,
        sampler: Sampler,
        typesetter: Typesetter,
    ) -> None:
        super().__init__()
        self._session, self._actions, self._sampler = session, actions, sampler
        self._presenting = False
        self.pane_name = ""
        self.pane_in_window = ""
        """The pane that is open outside presenter mode."""
        self._controls_page = 0
        self.pane: SettingsPane | ScenesPane | Controls | None = None
        self.race_bar: RaceBar | None = None
        self.toolbar = Toolbar(session, actions)
        self.caption = CaptionBar(session, actions, typesetter)
        self.panel_area = PanelArea(session)
        self.data_panel = cast(PointEditor, self.panel_area.panel("data"))
        self.welcome = Welcome(session, sampler, self.data_panel)
        self._drawer = _Drawer(session, lambda: self.toggle_pane(self.pane_name))
        self.playback_bar, self.status = PlaybackBar(session, actions), Status(session)
        self.activity = Activity(session, tasks)
        middle = QHBoxLayout()
        middle.setSpacing(8)
        middle.addWidget(self.panel_area, 1)
        middle.addWidget(self._drawer)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 4)
        layout.setSpacing(5)
        layout.addWidget(self.toolbar)
        layout.addWidget(self.caption)
        layout.addLayout(middle, 1)
        self.tools = {
            name: widgets.IconButton(session, actions[name], icon)
            for name, icon in _PRESENTER_TOOLS.items()
        }
        for button in self.tools.values():
            button.setProperty("role", "compact")
        self._tools = widgets.row(widgets.rule(), *self.tools.values(), spacing=0)
        self._tools.hide()
        self._transport = widgets.row(self.playback_bar, self._tools)
        self._tools.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        layout.addWidget(self._transport)
        layout.addWidget(widgets.row(self.status, self.activity))
        self.edited = EditedBadge(session, actions, self)
        session.label_wanted.connect(self.ask_for_label)
        self.notice = Notice(session, self)
        self.notice.clear_of = self.caption
        self.findings = Findings(session, self.notice.add, self)
        for moving in (self.panel_area, self.caption):
            moving.installEventFilter(self)
        session.framed.connect(self._show_frame)

    def _show_frame(self, frame: Frame) -> None:
        document = self._session.studio.document
        self.caption.refresh(self._presenting)
        self.edited.refresh()
        self._place_badge()
        settings = frame.stage.settings
        long = frame.phase is not None or (settings.penalised and settings.holdout > 0)
        self.status.use_two_lines(self._presenting and (document.scene is None or long))
        self.welcome.setVisible(
            not len(frame.points) and not self._presenting and self.data_panel.width() > 420
        )
        if self.pane:
            self.pane.show_frame(frame)
        if frame.racing and self.race_bar is None:
            self.race_bar = RaceBar(self._session)
            self._layout.insertWidget(self._layout.indexOf(self._transport), self.race_bar)
        if self.race_bar:
            # While presenting, the loss panel's key names the runs.
            self.race_bar.setVisible(
                frame.racing and not (self._presenting and "loss" in frame.view.panels)
            )
            if frame.racing:
                self.race_bar.show_frame(frame, self._presenting)

    def toggle_pane(self, name: str) -> None:
        self.pane_name = "" if name == self.pane_name else name
        if isinstance(self.pane, Controls):
            self._controls_page = self.pane.page
        if not self._presenting:
            self.pane_in_window = self.pane_name
        self.pane = None
        if self.pane_name:
            if self._presenting:
                self.pane = Controls(self._session, self.panel_area)
            elif name == "settings":
                self.pane = SettingsPane(self._session)
            else:
                self.pane = ScenesPane(self._session, self._actions)
            self._drawer.hold(self.pane, self._actions[name].text())
            if isinstance(self.pane, Controls):
                self.pane.turn_to(self.pane.page_for_task(self._controls_page))
            self.pane.show_frame(self._session.studio.frame())
        self._drawer.setVisible(bool(self.pane))
        self.pane_toggled.emit()
        self._actions.refresh()

    def name_scene(self) -> None:
        """Put the cursor in the title, where typing cannot set off the window's keys."""
        if self.pane_name != "scenes" and not self._presenting:
            self.toggle_pane("scenes")
        if isinstance(self.pane, ScenesPane):
            self.pane.show_frame(self._session.studio.frame())
            self.pane.title.setFocus()
            self.pane.title.selectAll()

    def ask_for_label(self, pin: Pin | None = None) -> None:
        PinDialog(self._session, self, pin).open()

    def panel_in_focus(self) -> Panel:
        focused = self.focusWidget()
        return focused if isinstance(focused, Panel) else self.data_panel

    def reset_layout(self) -> None:
        self.panel_area.reset_sizes()
        self.toggle_pane(self.pane_name)

    def show_gallery(self) -> None:
        gallery, button = (
            Gallery(self._session, self._sampler, self),
            self.toolbar.buttons["samples"],
        )
        corner, size = widgets.below(button), gallery.sizeHint()
        screen = self.screen().availableGeometry()
        gallery.move(
            min(corner.x(), screen.right() - size.width()),
            min(corner.y(), screen.bottom() - size.height()),
        )
        gallery.show()
        # The popup takes the pointer without the button hearing that it has left.
        button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)

    def present(self, presenting: bool) -> None:
        self._presenting = presenting
        self.toolbar.setVisible(not presenting)
        self.pane_name = ""
        self.toggle_pane("" if presenting else self.pane_in_window)
        self._tools.setVisible(presenting)
        self._layout.setContentsMargins(8, 8 if presenting else 2, 8, 4)
        for part in (self.panel_area, self.playback_bar, self.edited):
            part.present(presenting)

    def _place_badge(self) -> None:
        """Beside the title, or without a scene beside the figures, where it hides no plot."""
        if not self.edited.isVisible():
            return
        host: QWidget = self.caption.title if self.caption.isVisible() else self.status
        beside_figures = self.status.rect().adjusted(self.status.width() * 3 // 5, 0, 0, 0)
        room = beside_figures if host is self.status else self.caption.title.free_room()
        self.edited.place(room.translated(host.mapTo(self, QPoint())))

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place_badge()
            self.notice.place()
            self._session.wiped.emit()  # Ink stays where it was drawn, and the picture has moved.
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()
