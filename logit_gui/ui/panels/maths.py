"""The arithmetic of this step, and why it is right."""

from logit_gui.studio.frame import Frame
from logit_gui.ui.canvas import Canvas
from logit_gui.ui.plot import Plot


class MathsPanel(Plot):
    def draw(self, canvas: Canvas, frame: Frame) -> None:
        pass
