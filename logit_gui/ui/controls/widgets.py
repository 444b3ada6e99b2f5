"""Buttons and labels. Controls report only what the user does, so a frame issues no command.

None takes the focus on a click, which leaves Space and the arrow keys to the playback bar.
"""

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from logit_gui.studio.frame import Frame
from logit_gui.ui.base.session import Session

Layout = TypeVar("Layout", bound=QLayout)


def plain_tip(text: str) -> str:
    """Tooltips parse markup, so their text is escaped."""
    return text and f"<qt>{html.escape(text)}</qt>"


def describe(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(plain_tip(tip))
    if not isinstance(widget, QLineEdit) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def rule() -> QFrame:
    made = QFrame()
    made.setProperty("role", "rule")
    return made


def marginless(layout: Layout, spacing: int = -1) -> Layout:
    """Without a spacing, it keeps the style's."""
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    return layout


def below(widget: QWidget) -> QPoint:
    """Where its popup goes."""
    return widget.mapToGlobal(widget.rect().bottomLeft())


def row(*items: QWidget | str | int | None, spacing: int = 4) -> QWidget:
    """Widgets side by side. Text becomes a label, a number a gap, and None a stretch."""
    made = QWidget()
    layout = marginless(QHBoxLayout(made), spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, int):
            layout.addSpacing(item)
        else:
            layout.addWidget(label(item) if isinstance(item, str) else item)
    return made


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class _Button(QToolButton):
    def nextCheckState(self) -> None:
        """A click only reports. The next frame says whether the button is checked."""


def text_button(text: str, tip: str, clicked: Callable[[], object], role: str = "") -> QToolButton:
    button = _Button()
    button.setText(text.replace("&", "&&"))
    button.setProperty("role", role)
    button.clicked.connect(lambda: clicked())
    describe(button, text, tip)
    return button


class IconButton(QToolButton):
    """Carries out an action, under an icon that follows the theme."""

    def __init__(
        self, session: Session, action: QAction, icon: str, with_text: bool = False
    ) -> None:
        super().__init__()
        self._session, self._action, self._icon = session, action, icon
        self.setDefaultAction(action)
        self.setAccessibleName(action.iconText())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.show_text(with_text)
        session.restyled.connect(self._restyle)
        self._restyle()

    def show_text(self, shown: bool) -> None:
        styles = Qt.ToolButtonStyle
        self.setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if shown else styles.ToolButtonIconOnly
        )

    def show_icon(self, icon: str) -> None:
        if icon != self._icon:
            self._icon = icon
            self._restyle()

    def _restyle(self) -> None:
        look = self._session.chrome
        colour = look.theme.on_accent if self._icon in ("play", "pause") else None
        self._action.setIconVisibleInMenu(False)
        self._action.setIcon(look.icon(self._icon, colour))
        self.setIconSize(QSize(20, 20) * look.scale)


def icon_button(
    session: Session, icon: str, name: str, clicked: Callable[[], object]
) -> IconButton:
    action = QAction(name)
    action.triggered.connect(lambda: clicked())
    button = IconButton(session, action, icon)
    action.setParent(button)
    return button


class Line(QWidget):
    """Plain text that may change on every frame without moving the layout. A "hint" is muted,
    and is left out where it does not fit."""

    def __init__(self, role: str = "", chars: int = 0) -> None:
        super().__init__()
        self._text, self._chars, self._role = "", chars, role
        across = QSizePolicy.Policy.Fixed if chars else QSizePolicy.Policy.Expanding
        self.setSizePolicy(across, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance("0") * self._chars, metrics.height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(0.78 if self._role else 1)
            shown = self.fontMetrics().elidedText(
                self._text, Qt.TextElideMode.ElideRight, self.width()
            )
            if shown == self._text or self._role != "hint":
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class Switch(QWidget):
    """Buttons that choose the value of one field of the view."""

    def __init__(
        self,
        session: Session,
        field: str,
        choices: Mapping[Any, tuple[str, str]],
        in_force: Callable[[Frame], object] | None = None,
    ) -> None:
        """`in_force` tells which to mark, where that is not always the field's own value."""
        super().__init__()
        self._in_force = in_force or (lambda frame: getattr(frame.view, field))
        self._session, self._field = session, field
        self._chosen: Any = None
        self.buttons: dict[Any, QToolButton] = {}
        layout = marginless(QHBoxLayout(self), 0)
        for value, (text, tip) in choices.items():
            button = text_button(text, tip, partial(self.choose, value), "tab")
            button.setCheckable(True)
            layout.addWidget(button)
            self.buttons[value] = button
        session.framed.connect(self._show_frame)
        self._show_frame(session.studio.frame())

    def choose(self, value: str) -> None:
        self._session.studio.look(**{self._field: value})

    def _show_frame(self, frame: Frame) -> None:
        if (chosen := self._in_force(frame)) != self._chosen:
            self._chosen = chosen
            for value, button in self.buttons.items():
                button.setChecked(value == chosen)
