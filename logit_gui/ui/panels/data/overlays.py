"""What the data panel draws for the hand, and typing into its equation."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from logit_gui.studio.frame import Frame
from logit_gui.studio.hand.handles import Curve
from logit_gui.studio.projection.planes import thinned
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.colours import tint
from logit_gui.ui.base.formatting import number
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.data import case_card, knobs
from logit_gui.ui.panels.data.labels import term_names
from logit_gui.ui.panels.data.model_editor import ModelEditor
from logit_gui.ui.panels.data.weight_field import Number, WeightField, Written, number_at
from logit_gui.ui.plotting import annotations
from logit_gui.ui.plotting.layer import Layer


class Overlays(ModelEditor):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.written: list[Written] = []
        self.bars: list[Number] = []
        """With `written`, the weights that were last painted under the plot."""
        self._fitted: tuple[object, case_card.Fit] = None, case_card.Fit()

    @property
    def numbers(self) -> list[Number]:
        look, notation = self.session.look, self.notation
        return [*self.bars, *(n for each in self.written for n in each.numbers(look, notation))]

    def _number_at(self, position: QPointF | None) -> Number | None:
        if position is None or self.area.contains(position) or not self.may_set_weights:
            return None
        return number_at(self.numbers, position) if self.frame.stage.size else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.pointer is None and not event.buttons() and self.session.hand == "edit":
            shapes, over = Qt.CursorShape, self._number_at(self.mouse)
            self.viewport().setCursor(shapes.IBeamCursor if over else shapes.ArrowCursor)

    def pressed(self, event: QMouseEvent) -> None:
        super().pressed(event)
        if event.button() == Qt.MouseButton.LeftButton and (n := self._number_at(event.position())):
            WeightField(self, self.session, n)

    def draw_for_hand(self, layer: Layer, frame: Frame) -> None:
        if (grip := self.grip) and grip.kind != "draw" and self.handles:
            lines = self.projection.trace(self.handles.model, layer.box, frame.cut)
            layer.curve("lit", *lines, tint(layer.theme.accent, 0.35), 11, noisy=len(lines[0]) > 2)
        if not self.bare and (spot := case_card.spot(frame, self.projection)):
            annotations.draw_case(layer, *spot)

    def paint_handles(self, canvas: Canvas, frame: Frame) -> None:
        """A curved boundary and many classes show their arrows only to a hand that is near."""
        if not (handles := self.handles):
            return
        begun, only_line = bool(handles.model.weights.any()), self.session.tool == "line"
        near = self.pointer and begun and (self.grip or not frame.playing)
        knobbed = self.may_take_line and bool(only_line or self.holding or near)
        straight = handles.model.terms.degree == 1
        # Over a table's own units, the classes' arrows are stubs whose names hide the points.
        few = handles.model.loss.outputs <= (1 if frame.stage.settings.scale else 4)
        if knobbed or (begun and straight and few):
            measured = knobbed and bool(only_line or self.grip)
            knobs.paint_arrows(canvas, frame, handles, measured)
        if knobbed:
            knobs.paint_knobs(canvas, handles, self.grip)
        if begun and straight and not isinstance(handles, Curve) and len(handles.lines) < 2:
            text, y = tr("The boundary is out of view."), canvas.bottom - 40 * canvas.u
            x = canvas.area.center().x()
            canvas.text(x, y, text, canvas.theme.muted, anchor=0.5, backed=True)

    def paint_over_plot(self, canvas: Canvas, frame: Frame) -> None:
        """The loss beside the best, the keys that apply, and the working of the pinned case."""
        u, x, room = canvas.u, canvas.area.center().x(), canvas.area.width() - 24 * canvas.u
        y = canvas.top + 18 * u
        if self.projection.height_picks_label:  # Clear of the row of class 1.
            y = max(y, float(canvas.y(1)) + 24 * u)
        at_hand = (
            frame.moment.hand_weights and (self.holding or self.pointer) and self.may_take_line
        )
        if (at_hand or self.session.tool == "line") and not frame.holding_back:
            if text := knobs.loss_beside_best(frame):
                canvas.text(x, y, text, None, 16, 0.5, True, room, backed=True, whole=True)
            y += 24 * u
        if keys := self._keys(frame):
            canvas.text(x, y, keys, anchor=0.5, room=room, backed=True, whole=True)
        if frame.query is not None:
            self.paint_card(canvas, frame, self.mouse is not None and self.session.hand == "edit")
        if chosen := self._number_at(self.mouse):
            canvas.box(chosen.rect, tint(canvas.theme.accent, 0.12), canvas.theme.accent, 3)

    @property
    def case_pixel(self) -> QPointF | None:
        """Where the case is drawn, which its card must not cover."""
        return self.target

    def paint_card(self, canvas: Canvas, frame: Frame, closable: bool) -> None:
        given = frame.view.query, frame.points, frame.shot.run.terms, self.area, self.session.look
        fit = self._fitted[1] if self._fitted[0] == given else case_card.Fit()
        lines = case_card.lines_of(frame)
        marks = self.projection.place(thinned(frame.points, 500 if self.flat else 0))
        if self.projection.height_is_label:  # The curve runs inside the labels, and matters more.
            marks = marks[0], 0.5 + (marks[1] - 0.5) / 2
        hints = self.session.tool in ("line", "ask") or bool(
            self.key_cursor or frame.moment.hand_weights or not self.flat
        )
        self.card, fit = case_card.paint(
            canvas, lines, self.case_pixel, marks, closable, hints, fit
        )
        self._fitted = given, fit

    def _keys(self, frame: Frame) -> str:
        if self.key_cursor:
            return tr("Arrows move · Enter places · M picks up · Delete erases · Esc leaves")
        if self.session.tool == "ask":
            return tr("Click to pin a case, or press Enter to type one · Esc leaves")
        if self.session.tool != "line":
            fresh = frame.moment.hand_weights and self.pointer and self.may_take_line
            offered = fresh and not (self.holding or frame.racing or frame.goal)
            return tr("Space trains from here · Shift+T races it") if offered else ""
        if not self.handles:
            return tr("These axes do not move the line. Press Enter to type the weights.")
        if not self.handles.knobs:
            return tr("Drag to draw a line, or press an arrow key · Esc leaves")
        return tr("Arrows move · Shift+← → turn · Shift+↑ ↓ sharpen · Enter types · Esc leaves")

    def paint_offer(self, canvas: Canvas, position: QPointF) -> bool:
        """What a press would do, unless it is for points. Returns whether it is not."""
        if (grip := self.grip) and not self.holding and not self.key_cursor:
            goal = self.frame.goal
            places = self.session.tool == "point" and not (goal and not goal.points)
            lines = knobs.offer(grip, places)
            canvas.tip(position.x(), position.y(), lines)
        return not self.key_cursor and bool(self.grip or self.over_case(position))

    def coordinates(self, position: QPointF) -> list[str]:
        """Of the point that a click would place, as one line. None where axes are not features."""
        if not self.projection.zooms:
            return []
        row, names = self.features_at(position), term_names(self.frame).features
        return ["   ".join(f"{names[j]} = {number(row[j], 15)}" for j in self.projection.columns)]
