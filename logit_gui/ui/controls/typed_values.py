"""Forms in which to type all the weights, or all the features of a case."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from logit_gui.core.messages import InputError
from logit_gui.core.points import MAX_VALUE
from logit_gui.core.settings import MAX_START, typed_number
from logit_gui.studio.hand.motions import editable
from logit_gui.studio.projection import projection_for, typical
from logit_gui.studio.studio import Studio
from logit_gui.ui.base.formatting import axis_title, class_name, number, term_weight_names
from logit_gui.ui.base.session import Session, explain
from logit_gui.ui.base.translation import tr
from logit_gui.ui.controls import widgets
from logit_gui.ui.controls.dialogs import ok_and_cancel, room_on_screen

_TALLEST = 520


class Form(QDialog):
    """Numbers and levels by name. Bad input keeps it open, and a field left alone stays exact."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        rows: Sequence[tuple[str, float, Sequence[str]]],
        limit: float,
        then: Callable[[list[float]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._rows, self._limit, self._then = rows, limit, then
        self.fields: list[QLineEdit | QComboBox] = []
        form = QFormLayout(page := QWidget())
        for name, value, levels in rows:
            field: QLineEdit | QComboBox = QComboBox() if levels else QLineEdit(number(value, 6))
            if isinstance(field, QComboBox):
                field.addItems(levels)
                field.setCurrentIndex(int(value))
            field.setAccessibleName(name)
            form.addRow(widgets.label(name), field)
            self.fields.append(field)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setWidget(page)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.problem = widgets.label(wrap=True)
        layout = QVBoxLayout(self)
        layout.addWidget(scroll, 1)
        layout.addWidget(self.problem)
        layout.addWidget(ok_and_cancel(self))
        wanted = (page.sizeHint() + QSize(80, 110)).expandedTo(QSize(360, 0))
        self.resize(wanted.boundedTo(QSize(700, _TALLEST)).boundedTo(room_on_screen(parent)))
        self.finished.connect(self.deleteLater)
        self.open()
        self._focus(self.fields[0])

    def _focus(self, field: QLineEdit | QComboBox) -> None:
        field.setFocus()
        if isinstance(field, QLineEdit):
            field.selectAll()

    def accept(self) -> None:
        values = []
        try:
            for field, (name, value, _) in zip(self.fields, self._rows, strict=True):
                if isinstance(field, QComboBox):
                    value = float(field.currentIndex())
                elif field.text() != number(value, 6):
                    value = typed_number(name, field.text(), self._limit)
                values.append(value)
            self._then(values)
        except InputError as error:
            self.problem.setText(explain(error))
            self._focus(field)
        else:
            super().accept()


def ask_weights(parent: QWidget, session: Session) -> None:
    """In the data's own units. Of three or more classes, the chosen one's."""
    studio = session.studio
    studio.require_points()
    studio.pause()
    frame = studio.frame()
    run, names = frame.shot.run, frame.names
    table = editable(frame.shot.weights).reshape(len(run.terms) + 1, -1)
    score, title = session.score_for(run.loss), tr("Type the weights")
    if run.loss.outputs > 1:
        title += f": {class_name(names, score)}"

    def set_weights(values: list[float]) -> None:
        table[:, score] = values
        studio.set_weights(table.ravel().tolist())

    pairs = zip(term_weight_names(frame.moment), table[:, score].tolist(), strict=True)
    rows = [(name, value, ()) for name, value in pairs]
    Form(parent, title, rows, MAX_START, set_weights)


def ask_case(parent: QWidget, session: Session) -> None:
    """It begins as the pinned case, or else as a usual one."""
    studio = session.studio
    frame = studio.frame()
    points, names = frame.points, frame.names
    levels = names.levels or ((),) * points.columns
    if frame.query is not None:
        values = frame.query.x[0].tolist()
    else:
        values = [float(f"{value:.4g}") for value in typical(points)]
    rows = [(axis_title(names, j), value, levels[j]) for j, value in enumerate(values)]
    title = tr("Type a case")
    Form(parent, title, rows, MAX_VALUE, partial(_pin, studio))


def _pin(studio: Studio, case: list[float]) -> None:
    """The axes widen if they must, to show it."""
    frame = studio.frame()
    projection = projection_for(frame)
    if projection.zooms:
        edges = list(shown := projection.box(frame.view, frame.points))
        for axis, column in enumerate(projection.columns):
            (low, high), value = shown[2 * axis : 2 * axis + 2], case[column]
            if not low < value < high:
                edges[2 * axis + (value >= high)] = value + (value - (low + high) / 2) / 5
        if tuple(edges) != shown:
            box = projection.remembered((edges[0], edges[1], edges[2], edges[3]), frame.view.box)
            studio.look(box=box, boxed=projection.boxed)
    studio.look(query=tuple(case))
