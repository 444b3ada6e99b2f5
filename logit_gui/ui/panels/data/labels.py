"""The writing on the data panel: the invitation and the live equations."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF

from logit_gui.core.points import Names, subscript
from logit_gui.studio.frame import Frame
from logit_gui.studio.projection import Projection
from logit_gui.ui.base import equations
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.equations import Printed
from logit_gui.ui.base.formatting import LONGEST_NAME, NOTATIONS, feature_name
from logit_gui.ui.base.theme import Look
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.data.weight_field import Written

_MOST_TERMS, _MOST_PLAIN_TERMS, _MOST_LINES = 6, 13, 3
"""Between the first two, the terms have no powers, and only the data's own units are written."""
_LINE, _CLASS_LINE, _MOST_CLASS_LINES = 18, 16, 5
_PLAIN = {columns: Names.plain(columns) for columns in (1, 2)}


def invitation(canvas: Canvas, projection: Projection, classes: int) -> None:
    area, u = canvas.area, canvas.u
    middle = area.top() + area.height() * 0.36
    canvas.text(
        area.center().x(),
        middle,
        tr("Click to place points"),
        size=24,
        anchor=0.5,
        bold=True,
        room=area.width(),
    )
    how = (
        tr("Left click for one class, right click for the other. Then press Space.")
        if not projection.height_is_label
        else tr("Click high for class 1 and low for class 0. Then press Space.")
    )
    if classes > 2:
        how = tr("Choose a class with its digit key, and click. Then press Space.")
    canvas.paragraph(
        QRectF(area.left() + 20, middle + 16 * u, area.width() - 40, 46 * u), how, size=15
    )


def term_names(frame: Frame) -> Names:
    """x₁ and x₂ where the axes show both. Beyond that, only the features' own names tell."""
    names, points = frame.names, frame.points
    if names.symbols_suffice:
        return _PLAIN[points.columns]
    own = (feature_name(names, j) for j in range(points.columns))
    symbols = Names.plain(points.columns).features
    pairs = zip(own, symbols, names.features, strict=True)
    short = (n if len(n) <= LONGEST_NAME and n == given else x for n, x, given in pairs)
    return replace(names, features=tuple(short))


def _bracketed(printed: Printed, frame: Frame) -> Printed:
    """[race=2] is 1 for that level and 0 for the others."""
    if not frame.points.levels:
        return printed
    pairs = zip(printed.terms, frame.shot.run.terms, strict=True)
    return printed._replace(terms=[f"[{name}]" if term.level else name for name, term in pairs])


def _formulas(frame: Frame) -> list[Printed]:
    """In the data's own units and, where scaling is on, as trained. None if too long to read."""
    shot, points = frame.shot, frame.points
    if len(shot.run.terms) > (_MOST_TERMS if shot.run.degree > 1 else _MOST_PLAIN_TERMS):
        return []
    origin, names = equations.round_centre(shot.run.terms, points), term_names(frame)
    every = [_bracketed(equations.in_data_units(shot.model, points, names, origin), frame)]
    if frame.stage.settings.scale and points.classes == 2 and len(shot.run.terms) <= _MOST_TERMS:
        scaled = _bracketed(equations.as_trained(shot, points, names), frame)
        primed = [f"{term}′" if shot.run.degree == 1 else f"({term})′" for term in scaled.terms]
        every.append(scaled._replace(terms=primed))
    return every


def _typical_width(printed: Printed, look: Look, size: float, more: int = 0) -> float:
    """Judged without the weights, so that the plot holds still during a run."""
    digits = sum(min(max(decimals, 2), 8) + 4 for decimals in printed.decimals)
    return look.width_of("0" * (digits + more) + "".join(printed.terms), size)


def written(frame: Frame, look: Look, panel_width: float) -> "Equations | ClassEquations":
    return (Equations if frame.points.classes == 2 else ClassEquations)(frame, look, panel_width)


def _in_general(frame: Frame, score: str) -> str:
    """For a model that is too long to write out."""
    mark = score[1:]
    general = f"w{mark}·x + b{mark}" if frame.view.notation == "loss" else f"θ{mark}ᵀx"
    return tr(
        "{equation}, with {count:,} terms",
        equation=f"{score} = {general}",
        count=len(frame.shot.run.terms),
    )


class ClassEquations:
    """The softmax, and under it each class's score in the data's own units, where they fit."""

    def __init__(self, frame: Frame, look: Look, panel_width: float) -> None:
        notation, classes = NOTATIONS[frame.view.notation], frame.points.classes
        self._softmax = f"{notation.probability}ₖ = exp(zₖ) / Σ exp(zⱼ)"
        self._scores: list[str] = []
        self._written: list[Written] = []
        self._rows = 0
        for printed in _formulas(frame)[:1]:
            across = int((panel_width - 62 * look.scale) / _typical_width(printed, look, 11, 6))
            if across * _MOST_CLASS_LINES >= classes:
                self._rows = math.ceil(classes / math.ceil(classes / _MOST_CLASS_LINES))
                for k in range(classes):
                    own = printed.of_class(k)
                    pieces = own.equation(notation, f"z{subscript(k)}")
                    self._written.append(Written(own, pieces, [], k))
                    self._scores.append(" ".join(pieces))
        if not self._scores:
            self._softmax += ",   " + _in_general(frame, "zₖ")
        elif frame.stage.settings.scale:
            self._softmax += "   " + tr("(trained scaled, written in the data's units)")
        self.height = _LINE + _CLASS_LINE * self._rows + 8

    def paint(self, canvas: Canvas) -> list[Written]:
        u, room = canvas.u, canvas.area.width() + 18 * canvas.u
        top = canvas.bottom + (44 + _LINE / 2) * u
        canvas.text(canvas.left, top, self._softmax, size=15, room=room, whole=True)
        if not self._scores:
            return []
        room /= math.ceil(len(self._scores) / self._rows)
        longest = max(self._scores, key=len)
        size = canvas.look.size_to_fit(longest, 14, room - 24 * u)
        for label, text in enumerate(self._scores):
            column, row = divmod(label, self._rows)
            x, y = canvas.left + column * room, top + (_LINE + 1 + _CLASS_LINE * row) * u
            canvas.class_marker(x + 5 * u, y, label, 9)
            canvas.text(x + 16 * u, y, text, size=size, room=room - 18 * u, whole=True)
            self._written[label].lines[:] = [(QPointF(x + 16 * u, y), size, text)]
        return self._written


class Equations:
    """The live formulas under the plot. They wrap and shrink, and are never cut off."""

    def __init__(self, frame: Frame, look: Look, panel_width: float) -> None:
        self._look, self._pieces, self._heights = look, [], []
        notation = NOTATIONS[frame.view.notation]
        score = "" if frame.shot.run.loss.to_probability else "z"
        self._printed = _formulas(frame)
        for scaled, printed in enumerate(self._printed):
            pieces = printed.equation(notation, score)
            if scaled:
                pieces[0] = tr("scaled: {equation}", equation=pieces[0])
            typical = _typical_width(printed, look, 13, 6 * scaled)
            if frame.stage.settings.scale and len(printed.terms) > _MOST_TERMS:
                pieces.append("  " + tr("(trained scaled, written in the data's units)"))
                typical += look.width_of(pieces[-1], 13)
            lines = math.ceil(typical / max(panel_width - 62 * look.scale, 1))
            self._pieces.append(pieces)
            self._heights.append(_LINE * min(lines, _MOST_LINES))
        if not self._pieces and frame.points.columns > 2:
            opening = "" if score else f"{notation.probability} = σ(z),   "
            self._pieces, self._heights = [[opening + _in_general(frame, "z")]], [_LINE]
        self.height = sum(self._heights) + 8 if self._heights else 0

    def paint(self, canvas: Canvas) -> list[Written]:
        u, painted = canvas.u, []
        top, room = canvas.bottom + 44 * u, canvas.area.width() + 18 * u
        styles = ((17, canvas.theme.ink), (13, canvas.theme.muted))
        for pieces, height, (largest, colour) in zip(self._pieces, self._heights, styles):  # noqa: B905
            for size in (largest, *range(min(largest - 1, 14), 1, -1)):
                lines = self._look.wrapped(pieces, size, room)
                if len(lines) == 1 or len(lines) * size * 1.15 <= height:
                    break
            placed = []
            for row, line in enumerate(lines):
                y = top + (row + 0.5) * height / len(lines) * u
                canvas.text(canvas.left, y, line, colour, size, room=room, whole=True)
                placed.append(
                    (QPointF(canvas.left, y), canvas.look.size_to_fit(line, size, room), line)
                )
            painted.append(placed)
            top += (height + 2) * u
        return [
            Written(printed, self._pieces[scaled], painted[scaled], scaled=bool(scaled))
            for scaled, printed in enumerate(self._printed)
        ]
