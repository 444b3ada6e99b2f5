"""What stands above the data panel's plot: its key, and what kind of view it is."""

from typing import NamedTuple

from PySide6.QtCore import QRectF

from logit_gui.core.model.losses.table import WITH_MARGIN
from logit_gui.studio.frame import Frame
from logit_gui.studio.projection import AlongScore, OneFeature, Projection
from logit_gui.ui.base.canvas import CLASS_SHAPES, Canvas
from logit_gui.ui.base.colours import tint
from logit_gui.ui.base.formatting import axis_title, class_name, feature_name, feature_text
from logit_gui.ui.base.theme import Look
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.data import model_lines, point_markers
from logit_gui.ui.panels.data.labels import term_names
from logit_gui.ui.panels.data.raster import mistaken

_ROW, _MOST_ROWS, _MOST_NAMED = 18, 3, 3


class _Entry(NamedTuple):
    sign: str
    text: str
    which: int = 0


def view_note(frame: Frame, projection: Projection) -> str:
    if isinstance(projection, AlongScore):
        note = (
            tr("Along the score of the run in focus.") if frame.racing else tr("Along the score.")
        )
        if (drawn := len(projection.sample(frame.points))) < len(frame.points):
            note += " " + tr("A sample of {count:,} points.", count=drawn)
        return note
    if not projection.sliced:
        return ""
    names = frame.names
    held = [j for j in frame.shot.run.terms.features if j not in projection.features]
    written = term_names(frame).features  # The equation may know a feature by its symbol alone.
    values = (
        f"{(feature_name if written[j] == names.features[j] else axis_title)(names, j)} = "
        + feature_text(names, j, projection.row[j], 4)
        for j in held
    )
    if len(held) <= _MOST_NAMED:
        return tr("A slice at {values}.", values=", ".join(values))
    if frame.query is not None:
        return tr("A slice: {count:,} more features are as in the case.", count=len(held))
    if names.levels and any(names.levels[j] for j in held):
        return tr(
            "A slice: {count:,} more features are at their means or commonest levels.",
            count=len(held),
        )
    return tr("A slice: {count:,} more features are at their means.", count=len(held))


class Key:
    """Its height follows the points alone, so that the plot holds still during a run."""

    def __init__(self, frame: Frame, projection: Projection, look: Look, width: float) -> None:
        self._frame, self._projection = frame, projection
        self._note = view_note(frame, projection)
        self._named = self._classes_and_levels()
        self._gap = 34 if len(self._named) <= 4 else 26
        needed = sum(look.width_of(entry.text) / look.scale + self._gap for entry in self._named)
        extras = 330 if projection.sliced else 200
        room = max(width / look.scale - 70, 1)
        few = len(self._named) <= 2 and not projection.sliced
        self._rows = 1 if few else min(int((needed + extras) / room) + 1, _MOST_ROWS)
        self.height = 8 + _ROW * (self._rows + bool(self._note))

    def _classes_and_levels(self) -> list[_Entry]:
        frame, projection = self._frame, self._projection
        names, classes = frame.names, frame.points.classes
        counted = point_markers.groups_shown(frame, projection)
        entries = [
            _Entry("class", class_name(names, k) if classes <= 4 else names.classes[k], k)
            for k in ((1, 0) if classes == 2 else range(classes))
            if not (counted and projection.height_picks_label)
        ]
        if isinstance(projection, OneFeature) and (j := projection.split) is not None:
            entries = [entry._replace(sign="shape") for entry in entries]
            entries += [
                _Entry("level", f"{feature_name(names, j)} = {level}", index)
                for index, level in enumerate(names.levels[j])
            ]
        if counted:
            share = tr("observed share (area: cases)")
            entries.append(
                _Entry("count", share if projection.height_is_label else tr("area: cases"))
            )
        return entries

    def _extras(self) -> list[_Entry]:
        """These are left out where they do not fit."""
        frame, projection, entries = self._frame, self._projection, []
        if len(frame.points) > frame.stage.size:
            pooled = frame.many or point_markers.groups_shown(frame, projection)
            text = tr("(held-out points included)") if pooled else tr("held out")
            entries.append(_Entry("words" if pooled else "held", text))
        if model_lines.optimum_shown(frame, projection):
            entries.append(_Entry("optimum", tr("optimum")))
        if frame.shot.run.loss in WITH_MARGIN and model_lines.has_one_boundary(projection):
            entries.append(_Entry("margin", tr("margin, z = ±1")))
        begun = len(frame.points) and frame.shot.weights.any()
        if begun and point_markers.marks_mistakes(frame, projection):
            whole = tr("misclassified by the whole model")
            entries.append(_Entry("mistake", whole if projection.sliced else tr("misclassified")))
        return entries

    def paint(self, canvas: Canvas) -> None:
        u, theme, left = canvas.u, canvas.theme, canvas.left + 6 * canvas.u
        x, y, row = left, canvas.top - (14 + _ROW * (self._rows - 1)) * u, 1
        if self._note:
            room = canvas.right + 16 * u - canvas.left
            size = max(canvas.look.size_to_fit(self._note, 13, room, True), 10)
            canvas.text(canvas.left, y - _ROW * u, self._note, size=size, bold=True, room=room)
        share = canvas.area.width() * self._rows / max(len(self._named), 3)
        crowded = sum(canvas.width_of(e.text) + self._gap * u for e in self._named) > (
            canvas.area.width() * self._rows * (1 if self._rows > 1 else 0.75)
        )
        for index, entry in enumerate((*self._named, *self._extras())):
            width = canvas.width_of(entry.text)
            if index < len(self._named) and crowded and entry.sign != "count":
                width = min(width, share - (self._gap * u if len(self._named) > 2 else 0))
            if x + width >= canvas.right and row < self._rows:
                x, y, row = left, y + _ROW * u, row + 1
            if entry.sign == "words":
                x -= 22 * u if x > left else 0
            elif x + width >= canvas.right and index >= len(self._named):
                continue
            self._paint_sign(canvas, entry, x, y)
            room = min(width, canvas.right + 8 * u - x)
            x += canvas.text(x + 12 * u, y, entry.text, theme.muted, room=room) + self._gap * u

    def _paint_sign(self, canvas: Canvas, entry: _Entry, x: float, y: float) -> None:
        theme, u, frame, projection = canvas.theme, canvas.u, self._frame, self._projection
        dash = (x - 10 * u, x + 8 * u), (y, y)
        match entry.sign:
            case "class":
                canvas.class_marker(x, y, entry.which)
            case "shape":
                canvas.markers(x, y, CLASS_SHAPES[entry.which], 10, theme.muted)
            case "level":
                canvas.line(*dash, model_lines.curve_colours(theme, projection)[entry.which], 3)
            case "count":
                canvas.markers(x, y, "circle", 13, tint(theme.muted, 0.4), theme.muted)
            case "held":
                canvas.markers(x, y, "circle", 9, theme.paper, theme.classes[1], 1.8)
            case "optimum":
                canvas.line(*dash, model_lines.optimum_colour(theme, frame, projection), 1.8, True)
            case "margin":
                canvas.line(*dash, theme.ink, 1.4, True)
            case "mistake" if frame.many:
                for label in (0, 1):
                    swatch = QRectF(x - 7 * u * label, y - 5 * u, 7 * u, 10 * u)
                    canvas.painter.fillRect(swatch, mistaken(theme, label, frame.points.classes))
            case "mistake":
                canvas.markers(x, y, "circle", 14, theme.paper, theme.ink, 1.6)
                canvas.markers(x, y, "circle", 8, theme.muted)
