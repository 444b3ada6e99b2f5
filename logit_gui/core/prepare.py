"""Compiling every kernel ahead of its first use, by training a tiny run of each kind."""

import signal
from contextlib import ExitStack
from multiprocessing import get_context
from typing import Any

import numpy as np

from logit_gui.core.compiler.cache import is_complete, mark_complete
from logit_gui.core.fit import fit
from logit_gui.core.messages import Progress, unwatched
from logit_gui.core.model.losses.table import LOSSES, loss_for
from logit_gui.core.model.measure import losses
from logit_gui.core.points import MAX_CLASSES, Points
from logit_gui.core.run import Run
from logit_gui.core.settings import Settings
from logit_gui.core.sweep import train_lanes
from logit_gui.core.training.batches import batch_losses
from logit_gui.core.training.descent import MOST_IN_REGISTERS
from logit_gui.core.training.kernel_parts import SUMS

_MODELS = (
    ("log", 2, (2, 1, SUMS)),
    ("log", 3, (2,)),
    ("log", 2, (MOST_IN_REGISTERS + 1, *range(3, SUMS))),
    *((name, 2, (2, SUMS)) for name in LOSSES if name != "log"),
    *(("log", 2, (columns,)) for columns in range(SUMS + 1, MOST_IN_REGISTERS + 1)),
    *(("log", classes, (2,)) for classes in (MAX_CLASSES, *range(4, MAX_CLASSES))),
)
"""A loss, a number of classes and numbers of columns. The most needed come first."""


def prepare(progress: Progress = unwatched, processes: int = 1) -> None:
    """Instant when it has been done for these sources and this processor."""
    if is_complete():
        return
    with ExitStack() as stack:
        each: Any = map
        if processes > 1:
            # Ctrl+C is for this process, which then ends the others.
            pool = get_context("spawn").Pool(
                processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)
            )
            each = stack.enter_context(pool).imap
        for done, _ in enumerate(each(compile_model, _MODELS), 1):
            progress(done / len(_MODELS))
    mark_complete()


def compile_model(model: tuple[str, int, tuple[int, ...]]) -> None:
    loss, classes, widths = model
    plain, steps = Settings(loss=loss), np.array([1])
    kinds = [plain, plain.changed(l2=1)]
    if loss_for(loss, classes).bend:
        kinds.append(plain.changed(optimizer="newton"))
    for columns in widths:
        points = Points.of(np.arange(4.0 * columns).reshape(4, -1), np.arange(4) % 2, classes)
        curved = [plain.changed(degree=3)] if columns == 2 else []
        for run in (Run.of(points, settings) for settings in kinds + curved):
            losses(run.stages[0].objective, run.design(run.stages[0]), fit(run, 1).model.weights)
            run.survey(run.stages[0])
            batch_losses(run, steps, run.start[None])
            train_lanes(run, np.ones(1), steps, lambda *_: None)
