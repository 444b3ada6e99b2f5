"""One step with all its arithmetic laid out. The results are the kernel's own."""

from dataclasses import dataclass

from logit_gui.core.history import History
from logit_gui.core.points import Floats
from logit_gui.core.rule import WEIGHTS


@dataclass(frozen=True, eq=False)
class WorkedStep:
    step: int
    next_weights: Floats
    """After the step, in the data's own units."""


def work_through(history: History, step: int) -> WorkedStep | None:
    return WorkedStep(step, history.run.scaling.to_data(history.state_at(step + 1)[WEIGHTS]))
