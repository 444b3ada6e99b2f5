"""The hinge loss of a support vector machine: max(0, 1 − s·z), where s = 2y − 1."""

from typing import Any

from logit_gui.core.compiler.portable import larger, portable
from logit_gui.core.messages import Message
from logit_gui.core.model.losses.log import LOG
from logit_gui.core.model.losses.loss import SHARPER, Loss
from logit_gui.core.model.losses.script import Script
from logit_gui.core.model.losses.working import ABOUT_THE_MARGIN, MARGIN, SIGN, Quantity, Working

_TITLE = Message("Hinge")


@portable
def _parts(z: Any, y: Any) -> tuple[Any, Any]:
    return larger(1.0 - (2.0 * y - 1.0) * z[0], 0.0), 0.0


@portable
def _to_slope(z: Any, y: Any) -> None:
    s = 2.0 * y - 1.0
    z[0] = -s * (s * z[0] <= 1.0)


def _rounded(width: float) -> Loss:
    """Log loss, moved to the margin and shrunk to a width, is the hinge with its corner rounded."""

    def moved(z: Any, y: Any) -> Any:
        return (z[0] - (2.0 * y - 1.0)) / width

    def to_slope(z: Any, y: Any) -> None:
        z[0] = LOG.slope(moved(z, y), y)

    def bend(z: Any, y: Any, out: Any) -> None:
        out[:] = LOG.curvature(moved(z, y), y) / width

    return Loss(
        name="rounded-hinge",
        title=_TITLE,
        parts=lambda z, y: (width * LOG.value(moved(z, y), y), 0.0),
        to_slope=to_slope,
        bend=bend,
    )


_WORKING = Working(
    loss=r"\max(0, 1 - s\,z)",
    slope=r"${lead}s\,[s\,z \le 1]",
    steps=(SIGN, MARGIN),
    why=(
        *ABOUT_THE_MARGIN,
        Message("A point costs as much as its margin falls short of 1."),
        Quantity("point-loss", r"${L}_i = \max(0, 1 - s\,z)", lambda z, y: HINGE.value(z, y)),
        Message("So the slope is −s within the margin, and 0 beyond. [ ] is 1 if true, else 0."),
    ),
    flaw=(
        Message(
            "What is wrong with it: it finds a good boundary, but no probability, since points "
            "beyond the margin do not count. Its corner also keeps a constant rate from settling."
        ),
    ),
)

_SCRIPT = Script(
    title="The hinge loss",
    first="s = 2 * y - 1  # The classes as -1 and +1",
    loss="np.maximum(0, 1 - s * z)",
    error="-s * (s * z <= 1)",
    slips=(
        ("(1 - 2 * y) * z", "Every point pulls in yours. One beyond the margin should not."),
        (
            "np.maximum(0, (1 - 2 * y) * z)",
            "That is the perceptron. The hinge asks for a margin of 1.",
        ),
    ),
)

HINGE: Loss = Loss(
    name="hinge",
    title=_TITLE,
    parts=_parts,
    to_slope=_to_slope,
    script=_SCRIPT,
    working=_WORKING,
    smoothed=tuple(_rounded(SHARPER**-k) for k in range(14)),
)
