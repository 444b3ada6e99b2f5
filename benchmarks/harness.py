"""A real window under the app's own guards, and ways to watch its event loop."""

import os
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt, QTimer

from benchmarks.common import table
from logit_gui.core.lesson import Document
from logit_gui.files.opening import from_arrays
from logit_gui.ui.app import guarded
from logit_gui.ui.base.application import application
from logit_gui.ui.window.main_window import Window


def spin(seconds):
    """A coarse timer would be out by up to 5%, and so would every frame rate."""
    loop, timer = QEventLoop(), QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(seconds * 1000))
    loop.exec()


def until(condition):
    """Seconds until a condition holds and what follows from it has been painted."""
    began = time.perf_counter()
    while not condition():
        spin(0.001)
    QCoreApplication.processEvents()
    return time.perf_counter() - began


def settle(window):
    return until(lambda: not window.session.studio.busy and not window.tasks.running)


@contextmanager
def open_window(rows, lesson=None, **settings):
    """On a table of so many rows, unless a lesson is given."""
    application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOGIT_GUI_HOME"] = home
        lesson = lesson or from_arrays(*table(rows), {"steps": 10**14} | settings)
        window = Window(Document.showing(lesson), "light", "en")
        window.resize(1280, 720)
        window.show()
        with guarded(window):
            settle(window)
            yield window
            window.quit_regardless()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@dataclass
class Watched:
    rate: float
    """Frames a second in which the run had moved on."""
    cost: float
    """Seconds of the GUI thread's CPU for each frame."""
    stall: float


def watch(window, seconds=3.0):
    steps, beats = [], [time.perf_counter()]

    def count(frame):
        steps.append(frame.shot.step)

    heart = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    window.session.framed.connect(count)
    used = time.thread_time()
    spin(seconds)
    used = time.thread_time() - used
    window.session.framed.disconnect(count)
    heart.stop()
    return Watched(len(set(steps)) / seconds, used / len(steps), float(np.diff(beats).max()))


def peer_frame_cost(rows, frames=30):
    """The three plots with pyqtgraph used as its manual advises for speed.

    Items are made once, each class is one scatter of one style, points that stay put are not set
    again, and the loss is thinned to the view. It shows less than the window does (no stems,
    mistakes, trail, keys or controls), and no training runs beside it.
    """
    X, y = table(rows)
    view = pg.GraphicsLayoutWidget(size=(1280, 720))
    data, sigmoid, loss = view.addPlot(0, 0, rowspan=2), view.addPlot(0, 1), view.addPlot(1, 1)
    (left, bottom), (right, top) = X.min(axis=0), X.max(axis=0)
    data.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
    sigmoid.setRange(xRange=(-8, 8), yRange=(0, 1))
    loss.setRange(xRange=(0, 5000), yRange=(0, 1))
    shading = pg.ImageItem(axisOrder="row-major", colorMap=pg.ColorMap(None, ["b", "w", "r"]))
    boundary = pg.PlotCurveItem(pen=pg.mkPen("k", width=3), antialias=True)
    data.addItem(shading)
    data.addItem(boundary)
    classes, scores = [X[y == label] for label in (0, 1)], []
    for points, colour in zip(classes, "br", strict=True):
        data.addItem(pg.ScatterPlotItem(pos=points, brush=colour))
        scores.append(pg.ScatterPlotItem(brush=colour))
        sigmoid.addItem(scores[-1])
    z = np.linspace(-8, 8, 97)
    sigmoid.plot(z, 1 / (1 + np.exp(-z)), antialias=True)
    curve = loss.plot(autoDownsample=True, downsampleMethod="peak", skipFiniteCheck=True)
    across, up = np.linspace(left, right, 112), np.linspace(bottom, top, 112)[:, None]
    view.show()
    costs = []
    for frame in range(frames):
        used, slope = time.thread_time(), 1 + frame / 50
        box = (left, bottom, right - left, top - bottom)
        shading.setImage(slope * across - up - 2, levels=(-6, 6), rect=box)
        boundary.setData(across[[0, -1]], slope * across[[0, -1]] - 2)
        for label, (points, item) in enumerate(zip(classes, scores, strict=True)):
            item.setData((points @ (slope, -1) - 2).clip(-8, 8), np.full(len(points), label))
        curve.setData(1 / np.sqrt(np.arange(1, 5001) + frame))
        for _ in range(2):  # The scene asks for a paint in one pass, and gets it in the next.
            QCoreApplication.processEvents()
        costs.append(time.thread_time() - used)
    view.close()
    return float(np.median(costs[1:]))
