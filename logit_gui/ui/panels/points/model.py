"""What the table holds: the points in some order, what the model says of each, and an empty row."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from logit_gui.core.points import Floats, Ints, Names
from logit_gui.studio.editing import table_text
from logit_gui.studio.frame import Frame
from logit_gui.ui.base.formatting import NOTATIONS, fixed, number
from logit_gui.ui.base.translation import tr
from logit_gui.ui.controls import widgets

Index = QModelIndex | QPersistentModelIndex
_Role, _ROOT = Qt.ItemDataRole, QModelIndex()
_READABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READABLE | Qt.ItemFlag.ItemIsEditable
_ROWS_AT_ONCE, _ROWS_TO_SORT_AT_ONCE = 64, 16_384


def _result_titles(frame: Frame) -> tuple[str, ...]:
    loss, p = frame.shot.run.loss, NOTATIONS[frame.view.notation].probability
    if loss.outputs > 1:
        return (*(tr("own {symbol}", symbol=each) for each in ("z", p)), tr("loss"))
    return ("z", p, tr("loss")) if loss.to_probability else ("z", tr("loss"))


def results(frame: Frame, rows: Ints) -> Floats:
    """The columns that follow the run, and last whether each point is misclassified."""
    loss, y = frame.shot.run.loss, frame.points.y[rows]
    with np.errstate(all="ignore"):
        z = frame.score(frame.points.x[rows])
        shown = [z, loss.probability(z)] if loss.to_probability else [z]
        if loss.outputs > 1:
            shown = [each[np.arange(len(y)), y] for each in shown]
        return np.column_stack([*shown, loss.value(z, y), frame.misclassified(z, y)])


class PointsModel(QAbstractTableModel):
    """Only the rows in sight are ever worked out. A row is a place in the table, and a point's
    number is its place in the order given."""

    typed = Signal(int, int, str)

    def __init__(self, frame: Frame, parent: QObject) -> None:
        super().__init__(parent)
        self.frame, self.titles = frame, self._titles(frame)
        self.order: Ints = np.arange(len(frame.points))
        """The point in each row."""
        self.draft: dict[int, str] = {}
        """What has been typed into the empty row, until it makes a whole point."""
        self._sorted_for: object = 0
        self._results: dict[int, Floats] = {}

    @property
    def names(self) -> Names:
        return self.frame.names

    @property
    def editable(self) -> int:
        """How many of the columns are."""
        return self.frame.points.columns + 1

    @property
    def sorted_by(self) -> int:
        column = self.frame.view.sorted_by
        return column if abs(column) <= len(self.titles) else 0

    def _titles(self, frame: Frame) -> tuple[str, ...]:
        return (*table_text.titles(frame.names), *_result_titles(frame))

    def show_frame(self, frame: Frame, hold_still: bool) -> bool:
        """Tells whether rows may now hold other points. While they `hold_still`, none moves."""
        old, new, order = self.frame.points, frame.points, self.order
        titles, before = self._titles(frame), self.frame
        self._results = {}
        if len(titles) != len(self.titles) or new.columns != old.columns:
            self.beginResetModel()
            self.frame, self.titles, self.draft = frame, titles, {}
            self.order, self._sorted_for = np.arange(len(new)), 0
            self.endResetModel()
        elif len(new) > len(old):
            self.beginInsertRows(_ROOT, len(old), len(new) - 1)
            self.frame, self.order = frame, np.append(order, np.arange(len(old), len(new)))
            self.endInsertRows()
        elif len(new) < len(old):
            self.beginRemoveRows(_ROOT, len(new), len(old) - 1)
            self.frame, self.order = frame, order[order < len(new)]
            self.endRemoveRows()
        self.frame = frame
        if titles != self.titles or frame.view.sorted_by != before.view.sorted_by:
            self.titles = titles
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(titles) - 1)
        if not hold_still:
            self._sort()
        return self.order is not order

    def _sort(self) -> None:
        frame, by = self.frame, self.sorted_by
        points, column = frame.points, abs(by) - 1
        live = column >= self.editable and frame.shot.weights.tobytes()
        if (wanted := by and (by, points, live)) == self._sorted_for:
            return
        self._sorted_for, everyone = wanted, np.arange(len(points))
        if not by or not len(points):
            self.order = everyone
            return
        if live:
            pieces = np.array_split(everyone, len(points) // _ROWS_TO_SORT_AT_ONCE + 1)
            keys = np.concatenate([results(frame, p)[:, column - self.editable] for p in pieces])
        else:
            keys = points.x[:, column] if column < points.columns else points.y.astype(np.float64)
        self.order = np.argsort(keys if by > 0 else -keys, kind="stable")

    def row_of(self, point: int) -> int:
        return int(np.flatnonzero(self.order == point)[0])

    def results_of(self, row: int) -> Floats:
        block, within = divmod(row, _ROWS_AT_ONCE)
        if block not in self._results:
            rows = self.order[block * _ROWS_AT_ONCE :][:_ROWS_AT_ONCE]
            self._results[block] = results(self.frame, rows)
        return np.asarray(self._results[block][within])

    def text(self, row: int, column: int, exact: bool = False) -> str:
        if row == len(self.order):
            return self.draft.get(column, "")
        if column >= self.editable:
            value = float(self.results_of(row)[column - self.editable])
            return repr(value) if exact else fixed(value, 4)
        text = table_text.text_of(self.frame.points, self.names, int(self.order[row]), column)
        return text if exact or table_text.words_of(self.names, column) else number(float(text), 8)

    def row_title(self, row: int) -> str:
        return f"{self.order[row] + 1:,}" if row < len(self.order) else "+"

    def column_title(self, column: int) -> str:
        sign = {column + 1: " ▲", -column - 1: " ▼"}
        return self.titles[column] + sign.get(self.sorted_by, "")

    # For Qt

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order) + 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() < self.editable else _READABLE

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole) and index.isValid():
            return self.text(index.row(), index.column(), exact=role == _Role.EditRole)
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ToolTipRole and side == Qt.Orientation.Horizontal:
            own = self.frame.shot.run.loss.outputs > 1 and 0 <= section - self.editable < 2
            tip = tr("For the point's own class.") if own else self.titles[section]
            return widgets.plain_tip(tip)
        if role != _Role.DisplayRole:
            return None
        if side == Qt.Orientation.Vertical:
            return self.row_title(section)
        return self.column_title(section) if section < len(self.titles) else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        """It only reports. The next frame says what the cell holds."""
        self.typed.emit(index.row(), index.column(), str(value))
        return True
