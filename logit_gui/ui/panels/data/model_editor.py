"""Moving, turning and sharpening the model with the mouse and the keyboard."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from logit_gui.core.model.model import Model
from logit_gui.studio.frame import Frame
from logit_gui.studio.hand.handles import Grip, Handles, handles_of
from logit_gui.studio.hand.plane import Plane
from logit_gui.ui.base.session import Session
from logit_gui.ui.controls import typed_values
from logit_gui.ui.panels.data.case_editor import CaseEditor
from logit_gui.ui.panels.data.point_editor import ARROWS, ENTER, pans
from logit_gui.ui.plotting.panel import by_finger

Cursor = Qt.CursorShape
_KNOB_REACH, _LINE_REACH, _FINGER_REACH = 10, 6, 20
_SURE_DRAG = 12
"""How far a press must travel to take the line. A hasty click slips less than this."""
_KEY_STRIDE = 6
_CURSORS = {
    "move": Cursor.SizeAllCursor,
    "turn": Cursor.PointingHandCursor,
    "sharpen": Cursor.PointingHandCursor,
    "draw": Cursor.SizeFDiagCursor,
}


def _place(position: QPointF) -> complex:
    return complex(position.x(), position.y())


@dataclass
class _Hold:
    handles: Handles
    """As they were at the press. Every move starts from them, so no error builds up."""
    grip: Grip
    pressed_at: QPointF
    taken: bool = False
    foot: complex | None = None


class ModelEditor(CaseEditor):
    """A click always places a point. Only a drag takes the line, and only what was lit up."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lit: Grip | None = None
        self._hold: _Hold | None = None
        self._handles: tuple[object, Handles | None] = None, None
        self._key_gesture = object()

    @property
    def handles(self) -> Handles | None:
        if not self.flat:
            return None
        frame, area, foot = self.frame, self.area, self._hold.foot if self._hold else None
        size = complex(area.width(), area.height())
        box = self.across.low, self.across.high, self.up.low, self.up.high
        plane = Plane(self.projection, box, _place(area.topLeft()), size, self.session.look.scale)
        if self._handles[0] != (given := (plane, frame.shot.model, frame.cut, foot)):
            self._handles = given, handles_of(*given) if len(frame.points) else None
        return self._handles[1]

    @property
    def may_set_weights(self) -> bool:
        return self.session.hand == "edit" and self.frame.may_set_weights

    @property
    def may_take_line(self) -> bool:
        return (
            self.may_set_weights and self.session.tool in ("point", "line") and not self.key_cursor
        )

    @property
    def holding(self) -> bool:
        return bool(self._hold and self._hold.taken)

    @property
    def grip(self) -> Grip | None:
        """What is held, or what a drag from the pointer would take."""
        return self._hold.grip if self._hold else self._lit if self.pointer else None

    def _grip_at(self, position: QPointF, finger: bool = False) -> Grip | None:
        if not self.may_take_line or not self.area.contains(position) or self.over_case(position):
            return None
        if not (handles := self.handles):
            return None
        place, u, only_line = _place(position), self.session.look.scale, self.session.tool == "line"
        knob = handles.knob_at(place, (_FINGER_REACH if finger else _KNOB_REACH) * u)
        line = handles.line_at(place, (_FINGER_REACH if finger or only_line else _LINE_REACH) * u)
        if only_line:
            return knob or line or Grip("draw", place)
        if not self.frame.shot.weights.any():  # Until there is a line, a press is for points.
            return None
        covered = not self.frame.many and line and self.point_under(position, finger) is not None
        return knob or (None if covered else line)

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        if self.pointer and not self._hold and (self._lit or not frame.playing):
            # A line that sweeps under a resting pointer does not offer itself.
            self._light(self._grip_at(self.pointer))

    def _light(self, grip: Grip | None) -> None:
        if grip:
            self.viewport().setCursor(_CURSORS[grip.kind])
        elif self._lit:
            self.viewport().setCursor(Cursor.CrossCursor)
        self._lit = grip

    def hovered(self, position: QPointF) -> None:
        self._light(self._grip_at(position))
        if self._lit:
            self.studio.hover()
        else:
            super().hovered(position)

    def pressed(self, event: QMouseEvent) -> None:
        position, finger, self._hold = event.position(), by_finger(event), None
        offered = self._lit or not self.frame.playing or self.session.tool == "line"
        if event.button() == Qt.MouseButton.LeftButton and offered and not pans(event):
            grip = self._grip_at(position, finger)
            if grip and self.handles:
                self._hold = _Hold(self.handles, grip, position)
                return
        super().pressed(event)

    def dragged(self, event: QMouseEvent) -> None:
        if not (hold := self._hold):
            return super().dragged(event)
        by, grip, handles = _place(event.position() - hold.pressed_at), hold.grip, hold.handles
        could_be_a_click = self.session.tool == "point" or grip.kind == "draw"
        hold.taken |= abs(by) >= (_SURE_DRAG if could_be_a_click else 2) * self.session.look.scale
        if not hold.taken:
            return None
        if grip.kind == "draw":
            model = handles.drawn(grip.place, grip.place + by, self.frame.points, self._score)
        else:
            model = handles.dragged(grip, grip.place + by)
            if handles.arrows:
                foot = handles.arrows[0].foot + (by if grip.kind == "move" else 0)
                hold.foot = foot if self.area.contains(foot.real, foot.imag) else None
        return self.studio.set_weights(model.weights.tolist())

    def released(self, event: QMouseEvent) -> None:
        hold, self._hold = self._hold, None
        if not hold:
            super().released(event)
        elif not hold.taken and self.session.tool == "point":
            self.place(hold.pressed_at, other=False)
        self._light(None if self.frame.playing else self._grip_at(event.position()))
        self.viewport().update()

    @property
    def _score(self) -> int:
        return self.session.score_for(self.frame.shot.run.loss)

    # With the line tool, the arrow keys are the line's.

    def takes_key(self, key: Qt.Key) -> bool:
        return super().takes_key(key) or (
            self.session.tool == "line" and self.may_take_line and key in ARROWS
        )

    def key_pressed(self, key: Qt.Key, shifted: bool) -> bool:
        if self.session.tool != "line" or not self.may_take_line or key not in (*ARROWS, *ENTER):
            return super().key_pressed(key, shifted)
        if key in ENTER:
            typed_values.ask_weights(self, self.session)
        elif model := self._after_key(*ARROWS[key], shifted):
            self.studio.set_weights(model.weights.tolist(), self._key_gesture)
        return True

    def _after_key(self, right: int, down: int, shifted: bool) -> Model | None:
        if not (handles := self.handles):
            return None
        if weights := self.studio.moment.hand_weights:  # Keys may come faster than frames.
            handles = handles.with_model(self.frame.shot.run.model(np.array(weights)))
        if not handles.model.table[1:].any() or not (handles.knobs or handles.classes):
            return handles.begun(self.frame.points, self._score)
        if not shifted:
            return handles.moved(complex(right, down) * _KEY_STRIDE * self.session.look.scale)
        return (
            handles.turned(right, self._score) if right else handles.sharpened(-down, self._score)
        )
