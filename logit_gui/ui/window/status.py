"""The status line: the figures, and one sentence on what the run is doing."""

import math

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from logit_gui.studio.frame import Frame
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.formatting import diagnosis_text, figures, verdict_of
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.maths.narration import narrate

_TONES = {"converged": "good", "descending": "accent", "oscillating": "bad", "diverged": "bad"}


def sentence(frame: Frame) -> tuple[str, str]:
    """What to say, and the name of the theme's colour to say it beside."""
    status = frame.diagnosis.status if frame.diagnosis else ""
    if not len(frame.points):
        return tr("Click on the canvas to place points, or pick a sample."), ""
    if not frame.stage.size:
        return tr("Every point is held out: lower the held-out share."), "amber"
    if frame.shot.history is None:
        return tr("Getting ready to train. The first time, this takes a few seconds."), ""
    if frame.phase is not None and frame.worked:
        return narrate(frame), "accent"
    step, stage = frame.moment.step, frame.stage
    untrained = not step or (stage.step == step and stage.weights is not None)
    if untrained and not frame.playing and status != "one-class":
        return tr("Press Space to train, or → for one step."), ""
    return diagnosis_text(frame), _TONES.get(status, "amber") if frame.diagnosis else ""


class Status(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.figures = self.sentence = self._tone = ""
        self._lines, self._narrating = 1, False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(tr("Status"))
        session.framed.connect(self.show_frame)
        session.restyled.connect(self.updateGeometry)

    def use_two_lines(self, two: bool) -> None:
        """Large type needs a line of its own for the sentence."""
        if self._lines != 1 + two:
            self._lines = 1 + two
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(100, round(22 * self._lines * self._session.chrome.scale))

    def show_frame(self, frame: Frame) -> None:
        self._narrating = frame.phase is not None
        held = frame.holding_back
        shown = ("", "", "") if held else (figures(frame), *sentence(frame))
        if not frame.may_train:
            shown = shown[0], "", ""  # The advice would be to train, which this task forbids.
        if shown != (self.figures, self.sentence, self._tone):
            if shown[1] != self.sentence:
                self.setToolTip(shown[1])
            self.figures, self.sentence, self._tone = shown
            self.setAccessibleDescription(f"{self.figures}. {self.sentence}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, self._session.chrome, QRectF(self.rect()))
            u = canvas.u
            x, y = 6 * u, 11 * u
            canvas.text(x, y, self.figures, size=14, bold=True, room=canvas.right - x, whole=True)
            if self._lines > 1:
                y += 22 * u
            elif self.figures:
                # In whole tab stops, so that the sentence holds still as the digits change.
                x += (
                    math.ceil(canvas.width_of(self.figures, 14, bold=True) / (40 * u) + 0.4)
                    * 40
                    * u
                )
            if self._tone:
                canvas.markers(x + 5 * u, y, "circle", 9, getattr(canvas.theme, self._tone))
                x += 16 * u
            room = canvas.right - x
            size = next((s for s in (14, 13, 12) if canvas.width_of(self.sentence, s) <= room), 11)
            # Where the advice does not fit, the verdict before it still does.
            fits = self._narrating or canvas.width_of(self.sentence, size) <= room
            text = self.sentence if fits else verdict_of(self.sentence)
            canvas.text(x, y, text, size=size if fits else 14, room=room, whole=fits)
