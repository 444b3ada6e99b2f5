"""Small controls. They report only what the user does, so showing a frame issues no command.

None takes the focus on a click, which leaves Space and the arrow keys to the transport.
"""

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from logit_gui.files.resources import resource
from logit_gui.studio.frame import Frame
from logit_gui.ui.canvas import Canvas
from logit_gui.ui.desk import Desk
from logit_gui.ui.scales import Scale


def describe(widget: QWidget, name: str, tip: str) -> None:
    """Tooltips parse markup, so their text is escaped."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(f"<qt>{html.escape(tip)}</qt>")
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


def row(*items: QWidget | str | int | None, spacing: int = 4) -> QWidget:
    """Widgets side by side. Text becomes a label, a number a gap, and None a stretch."""
    made = QWidget()
    layout = QHBoxLayout(made)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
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

    def __init__(self, desk: Desk, action: QAction, icon: str, with_text: bool = False) -> None:
        super().__init__()
        self._desk, self._action, self._icon = desk, action, icon
        self.setDefaultAction(action)
        self.setAccessibleName(action.iconText())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.show_text(with_text)
        desk.restyled.connect(self._restyle)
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
        look = self._desk.chrome
        special = {"class-0": look.theme.classes[0], "class-1": look.theme.classes[1]}
        colour = (
            look.theme.on_accent if self._icon in ("play", "pause") else special.get(self._icon)
        )
        self._action.setIconVisibleInMenu(False)
        self._action.setIcon(look.icon(self._icon, colour))
        self.setIconSize(QSize(20, 20) * look.scale)


def icon_button(desk: Desk, icon: str, name: str, clicked: Callable[[], object]) -> IconButton:
    action = QAction(name)
    action.triggered.connect(lambda: clicked())
    button = IconButton(desk, action, icon)
    action.setParent(button)
    return button


class Line(QWidget):
    """Plain text that may change on every frame without moving the layout."""

    def __init__(self, role: str = "", chars: int = 0) -> None:
        super().__init__()
        self._text, self._chars, self._muted = "", chars, role == "muted"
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
            painter.setOpacity(0.78 if self._muted else 1)
            shown = self.fontMetrics().elidedText(
                self._text, Qt.TextElideMode.ElideRight, self.width()
            )
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class Switch(QWidget):
    """Buttons that choose the value of one field of the view."""

    def __init__(self, desk: Desk, field: str, choices: Mapping[str, tuple[str, str]]) -> None:
        super().__init__()
        self._desk, self._field, self._chosen = desk, field, ""
        self.buttons: dict[str, QToolButton] = {}
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for value, (text, tip) in choices.items():
            button = text_button(text, tip, partial(self.choose, value), "tab")
            button.setCheckable(True)
            layout.addWidget(button)
            self.buttons[value] = button
        desk.framed.connect(self._show_frame)
        self._show_frame(desk.studio.frame())

    def choose(self, value: str) -> None:
        self._desk.studio.look(**{self._field: value})

    def _show_frame(self, frame: Frame) -> None:
        if (chosen := getattr(frame.view, self._field)) != self._chosen:
            self._chosen = chosen
            for value, button in self.buttons.items():
                button.setChecked(value == chosen)


class Picker(QComboBox):
    def __init__(self, name: str, tip: str, picked: Callable[[Any], object]) -> None:
        super().__init__()
        self._offered: Mapping[Any, str] = {}
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaxVisibleItems(16)
        describe(self, name, tip)
        self.activated.connect(lambda _: picked(self.value()))

    def value(self) -> Any:
        return list(self._offered)[self.currentIndex()] if self._offered else None

    def offer(self, choices: Mapping[Any, str], chosen: object) -> None:
        if choices != self._offered:
            self._offered = choices
            self.clear()
            self.addItems(list(choices.values()))
        if chosen != self.value() and chosen in choices:
            self.setCurrentIndex(list(choices).index(chosen))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change a setting.


class Field(QLineEdit):
    """A typed value. Bad input gets a notice, and the field goes back to what is in force."""

    def __init__(
        self, desk: Desk, name: str, tip: str, entered: Callable[[str], object], chars: int = 8
    ) -> None:
        super().__init__()
        self._desk, self._entered, self._chars, self._value = desk, entered, chars, ""
        self._by_mouse = False
        self._suggestions: list[str] = []
        describe(self, name, tip)
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("0") * self._chars + 12,
            super().sizeHint().height(),
        )

    def suggest(self, values: list[str]) -> None:
        """Offer these under an arrow at the field's end, and on the Down key."""
        self._suggestions = values
        if values:
            arrow = self.addAction(
                QIcon(str(resource("icons", "chevron.svg"))),
                QLineEdit.ActionPosition.TrailingPosition,
            )
            arrow.triggered.connect(self._offer)
            for button in self.findChildren(QToolButton):
                button.setAccessibleName(self.accessibleName())

    def _offer(self) -> None:
        menu = popup_menu(self)
        for value in self._suggestions:
            menu.addAction(value, partial(self._entered, value))
        menu.triggered.connect(self._let_go)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _let_go(self) -> None:
        if self._by_mouse:
            self.clearFocus()

    def show_value(self, text: str) -> None:
        self._value = text
        if text != self.text() and not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            typed = self.text()
            self.setText(self._value)
            with self._desk.guard():
                self._entered(typed)

    def focusInEvent(self, event: Any) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._by_mouse = event.reason() == Qt.FocusReason.MouseFocusReason

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._by_mouse and not self.isModified():
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._value)
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._let_go()
        elif event.key() == Qt.Key.Key_Down and self._suggestions:
            self._offer()


class Slider(QSlider):
    """Jumps to where it is clicked. One drag is one undo entry."""

    def __init__(
        self, desk: Desk, name: str, tip: str, low: int, high: int, moved: Callable[[int], object]
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.desk, self._moved = desk, moved
        self.setRange(low, high)
        self.setMinimumWidth(60)
        describe(self, name, tip)
        self.actionTriggered.connect(self._report)

    def _report(self) -> None:
        with self.desk.guard():
            self._moved(self.sliderPosition())

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            self.setValue(value)

    def sizeHint(self) -> QSize:
        return QSize(150, 26) * self.desk.chrome.scale

    def _track(self) -> QRectF:
        inset = 10 * self.desk.chrome.scale
        return QRectF(self.rect()).adjusted(inset, 0, -inset, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.desk.studio.begin_gesture()
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        track = self._track()
        share = min(max((event.position().x() - track.left()) / track.width(), 0), 1)
        self.setSliderPosition(round(self.minimum() + share * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        self.desk.studio.end_gesture()

    def draw_track(self, canvas: Canvas, y: float) -> None:
        canvas.line((canvas.left, float(canvas.x(self.value()))), (y, y), canvas.theme.accent, 5)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            span = Scale(self.minimum(), max(self.maximum(), self.minimum() + 1))
            canvas = Canvas(painter, self.desk.chrome, self._track(), span, span)
            theme, y = canvas.theme, self.height() / 2
            canvas.level(y, theme.edge, 5)
            self.draw_track(canvas, y)
            rim = theme.ink if self.hasFocus() else theme.accent
            canvas.markers(
                canvas.x(self.value()),
                y,
                "circle",
                14,
                theme.paper,
                rim,
                4 if self.hasFocus() else 3,
            )
