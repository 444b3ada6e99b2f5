"""The confusion matrix, and the figures that are read from it."""

import numpy as np
from PySide6.QtCore import QRectF

from logit_gui.core.model.metrics import Confusion, Metrics
from logit_gui.core.points import Ints
from logit_gui.studio.frame import Frame
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.colours import blend
from logit_gui.ui.base.formatting import fixed, percent
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.metrics.curves import Chart, paint_curve
from logit_gui.ui.panels.metrics.layout import fitting, part, share, square

_ARRANGEMENTS = {
    (480, 150): ((0, 0, 0.28, 1), (0.3, 0, 0.66, 1), (0.67, 0, 1, 1)),
    (335, 235): ((0, 0, 0.44, 0.46), (0.47, 0, 0.99, 1), (0, 0.47, 0.44, 1)),
    (290, 310): ((0, 0, 0.48, 0.48), (0.15, 0.5, 0.85, 1), (0.5, 0, 1, 0.48)),
}
"""For the least size that each needs: where the matrix, the figures and the curve stand."""


def _class_figures(counts: Confusion) -> dict[str, str]:
    return {
        tr("Precision"): percent(counts.precision),
        tr("Recall"): percent(counts.recall),
        tr("Specificity"): percent(counts.specificity),
        "F1": fixed(counts.f1),
    }


def _overall(metrics: Metrics) -> dict[str, str]:
    return {
        tr("Accuracy"): percent(metrics.accuracy),
        tr("Majority baseline"): percent(metrics.baseline),
    }


def why_undefined(metrics: Metrics) -> str:
    for label in range(len(metrics.matrix))[::-1]:
        if metrics.of_class(label).recall is None:
            return tr("— No point is in class {label}.", label=label)
    for label in range(len(metrics.matrix) == 2, len(metrics.matrix)):
        if metrics.of_class(label).precision is None:
            return tr("— No point is predicted to be in class {label}.", label=label)
    return ""


def paint_two_classes(canvas: Canvas, frame: Frame, metrics: Metrics) -> Chart:
    size = max(_ARRANGEMENTS, key=lambda size: fitting(canvas.area, *size))
    u = fitting(canvas.area, *size)
    matrix, figures, curve = (share(canvas.area, *edges) for edges in _ARRANGEMENTS[size])
    cells = square(matrix.adjusted(34 * u, 32 * u, -2 * u, -2 * u))
    _paint_matrix(part(canvas, cells, u), metrics.matrix, ("0", "1"), 18 * u, 17)
    lines = _overall(metrics) | _class_figures(metrics.confusion)
    lines[tr("ROC area")] = fixed(metrics.auc)
    column, pitch = part(canvas, figures, u), min(figures.height() / len(lines), 34 * u)
    for row, (name, value) in enumerate(lines.items()):
        y = figures.center().y() + pitch * (row - (len(lines) - 1) / 2)
        taken = column.text(column.right - 4 * u, y, value, size=15, anchor=1, bold=True)
        column.text(column.left, y, name, size=14, room=figures.width() - taken - 8 * u, whole=True)
    return paint_curve(part(canvas, curve, u), frame, [metrics], roc=True)


def paint_many_classes(canvas: Canvas, frame: Frame, metrics: Metrics) -> None:
    """Where each class's points went, and beside or under that its figures against the rest."""
    names, count, area = frame.names.classes, len(metrics.matrix), canvas.area
    rows = [_class_figures(metrics.of_class(label)) for label in range(count)]
    labels = [name if name == str(k) else f"{k} {name}" for k, name in enumerate(names)]

    def width(text: str, size: float) -> float:
        return canvas.width_of(text, size) / canvas.u

    named = min(max(width(label, 13) for label in labels), 100) + 8
    grid = count * max(width(f"{metrics.matrix.max():,}", 13) + 8, 24)
    columns = 9 + np.array(
        [
            max(width(title, 12), width("99.9%", 13), *(width(row[title], 13) for row in rows))
            for title in rows[0]
        ]
    )
    beside = fitting(area, named + grid + columns.sum() + 26, 58 + 17 * count)
    under = fitting(area, named + max(grid + 20, columns.sum()) + 6, 84 + 34 * count)
    u, stacked = max(beside, under), under > beside
    room = area.height() - (84 if stacked else 58) * u
    pitch = min(room / count / (1 + stacked), 40 * u)
    top = area.top() + (room - pitch * count * (1 + stacked)) / 2 + 58 * u
    left, right = area.left() + (named + 20) * u, area.right() - 6 * u
    if stacked:
        cells = QRectF(left, top, right - left, pitch * count)
        start, first = left - 20 * u, cells.bottom() + 26 * u
    else:
        cells = QRectF(left, top, (right - left) * grid / (grid + columns.sum()), pitch * count)
        start, first = cells.right(), top
    page = part(canvas, cells, u)
    _paint_matrix(page, metrics.matrix, labels, named * u, min(max(13, pitch / u / 2), 17))
    overall = "    ".join(f"{name} {value}" for name, value in _overall(metrics).items())
    x, room = area.center().x(), area.width() - 8 * u
    page.text(x, top - 46 * u, overall, size=14, anchor=0.5, bold=True, room=room, whole=True)
    ends = start + np.cumsum(columns) * (right - start) / columns.sum()
    for x, title in zip(ends, rows[0], strict=True):
        page.text(x, first - 9 * u, title, page.theme.muted, 12, 1)
    for row, (label, figures) in enumerate(zip(labels, rows, strict=True)):
        y = first + (row + 0.5) * pitch
        if stacked:
            page.text(start, y, label, anchor=1, room=(named - 6) * u)
        for x, figure in zip(ends, figures.values(), strict=True):
            page.text(x, y, figure, anchor=1)


def _paint_matrix(
    canvas: Canvas, counts: Ints, labels: tuple[str, ...] | list[str], named: float, size: float
) -> None:
    """Each cell is shaded by its share of its row. `named` is the room for the rows' labels."""
    theme, u, middle = canvas.theme, canvas.u, canvas.area.center()
    width, height = canvas.area.width() / len(counts), canvas.area.height() / len(counts)
    canvas.text(middle.x(), canvas.top - 24 * u, tr("predicted"), theme.muted, 12, 0.5)
    with canvas.turned():
        canvas.text(-middle.y(), canvas.left - named - 8 * u, tr("actual"), theme.muted, 12, 0.5)
    size = canvas.look.size_to_fit(f"{counts.max():,}", size, width - 3 * u, bold=True)
    for actual, (label, row) in enumerate(zip(labels, counts.tolist(), strict=True)):
        y = canvas.top + (actual + 0.5) * height
        canvas.text(canvas.left - 6 * u, y, label, anchor=1, room=named - 6 * u)
        x = canvas.left + (actual + 0.5) * width
        canvas.text(x, canvas.top - 9 * u, str(actual), anchor=0.5)
        for predicted, count in enumerate(row):
            x, right = canvas.left + (predicted + 0.5) * width, actual == predicted
            if count or right or len(row) == 2:
                strength = 0.1 + 0.24 * count / max(1, sum(row))
                cell = QRectF(x - width / 2, y - height / 2, width, height).adjusted(u, u, -u, -u)
                canvas.box(cell, blend(theme.paper, theme.good if right else theme.bad, strength))
            colour = theme.ink if count else theme.muted
            canvas.text(x, y, f"{count:,}", colour, size, 0.5, bold=bool(count))
