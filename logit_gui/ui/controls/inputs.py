"""Controls that hold a value: a list to pick from, a typed field and a slider."""

import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import (
    QIcon,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from logit_gui.files.resources import resource
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.scales import Scale
from logit_gui.ui.base.session import Session
from logit_gui.ui.controls.widgets import below, describe, plain_tip, popup_menu


class _CheckBox(QCheckBox):
    def minimumSizeHint(self) -> QSize:
        """Long words are cut, rather than widen their pane."""
        return QSize(0, super().minimumSizeHint().height())


class _WrappingCheckBox(_CheckBox):
    """Qt's own keeps its words on one line."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        words, metrics = self.accessibleName(), self.fontMetrics()
        beside = self.sizeHint().width() - metrics.size(0, self.text()).width()
        for length in range(len(words), 3, -1):
            text = textwrap.fill(words, length)
            if metrics.size(0, text).width() + beside <= self.width():
                self.setText(text.replace("&", "&&"))
                break


def check_box(
    session: Session, text: str, tip: str, switched: Callable[[bool], object], wrap: bool = False
) -> QCheckBox:
    def report(on: bool) -> None:
        with session.guard():
            switched(on)

    box = (_WrappingCheckBox if wrap else _CheckBox)(text.replace("&", "&&"))
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    describe(box, text, tip)
    box.clicked.connect(report)
    return box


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

    def refuse(self, reasons: Mapping[Any, str]) -> None:
        """Disable these of the choices. Each tells its reason when it is pointed at."""
        for row, value in enumerate(self._offered):
            item, reason = cast(QStandardItemModel, self.model()).item(row), reasons.get(value, "")
            item.setEnabled(not reason)
            item.setToolTip(plain_tip(reason))
            item.setAccessibleDescription(reason)

    def showPopup(self) -> None:
        """The list is as wide as its entries, however little room the box has."""
        self.view().setMinimumWidth(min(self.sizeHint().width(), self.window().width()))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long entry in the middle of a letter."""
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        # Qt sizes the box by the letters' ink, which is a little less than their advance.
        room = self.style().subControlRect(box, option, field, self).width() + 4
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change a setting.


class Field(QLineEdit):
    """A typed value. Bad input gets a notice, and the field goes back to what is in force."""

    def __init__(
        self,
        session: Session,
        name: str,
        tip: str,
        entered: Callable[[str], object],
        chars: int = 8,
    ) -> None:
        super().__init__()
        self._session, self._entered, self._chars, self._value = session, entered, chars, ""
        self._by_mouse = False
        self._suggestions: list[str] = []
        describe(self, name, tip)
        self.editingFinished.connect(self._finish)
        self.textEdited.connect(lambda _: self._watch_others(True))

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
        menu.popup(below(self))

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
            with self._session.guard():
                self._entered(typed)

    def focusInEvent(self, event: Any) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            tabs = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
            self._by_mouse = event.reason() not in tabs

    def focusOutEvent(self, event: Any) -> None:
        self._watch_others(False)
        super().focusOutEvent(event)

    def _watch_others(self, watch: bool) -> None:
        if app := QCoreApplication.instance():
            (app.installEventFilter if watch else app.removeEventFilter)(self)

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        """Other controls and shortcuts do not take the focus, but must see what was typed."""
        clicked = event.type() == QEvent.Type.MouseButtonPress and isinstance(target, QWidget)
        if (clicked and target is not self) or event.type() in (
            QEvent.Type.Shortcut,
            QEvent.Type.Close,
        ):
            self._watch_others(False)
            self._finish()
            self._let_go()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._by_mouse and not self.isModified():
            self.selectAll()

    def event(self, event: QEvent) -> bool:
        """Esc drops what was typed. As the window's shortcut, it would enter it."""
        asked = event.type() == QEvent.Type.ShortcutOverride and self.isModified()
        if asked and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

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
        self,
        session: Session,
        name: str,
        tip: str,
        low: int,
        high: int,
        moved: Callable[[int], object],
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.session, self._moved = session, moved
        self.setRange(low, high)
        self.setMinimumWidth(60)
        describe(self, name, tip)
        self.actionTriggered.connect(self._report)

    def _report(self) -> None:
        with self.session.guard():
            self._moved(self.sliderPosition())

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            self.setValue(value)

    def sizeHint(self) -> QSize:
        return QSize(150, 26) * self.session.chrome.scale

    def _track(self) -> QRectF:
        inset = 10 * self.session.chrome.scale
        return QRectF(self.rect()).adjusted(inset, 0, -inset, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.session.studio.begin_gesture()
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        track = self._track()
        share = min(max((event.position().x() - track.left()) / track.width(), 0), 1)
        self.setSliderPosition(round(self.minimum() + share * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        self.session.studio.end_gesture()

    def draw_track(self, canvas: Canvas, y: float) -> None:
        canvas.line((canvas.left, float(canvas.x(self.value()))), (y, y), canvas.theme.accent, 5)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            span = Scale(self.minimum(), max(self.maximum(), self.minimum() + 1))
            canvas = Canvas(painter, self.session.chrome, self._track(), span)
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
