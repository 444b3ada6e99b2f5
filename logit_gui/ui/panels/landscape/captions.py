"""What the landscape's picture is of."""

from logit_gui.studio.frame import Frame, Landscape
from logit_gui.studio.refusals import mixes_losses
from logit_gui.ui.base.formatting import fixed, loss_title, weight_name
from logit_gui.ui.base.translation import tr

_MOST_LISTED = 3


def height_name(land: Landscape) -> str:
    stage = land.survey.stage
    title = loss_title(stage)
    return tr("{loss} + penalty", loss=title) if stage.settings.penalised else title


def caption(frame: Frame, land: Landscape) -> str:
    weighted = land.survey.stage.settings.class_weight != "none"
    height = height_name(land) if weighted else tr(land.run.loss.title)
    whose = tr("Ground: {height}.", height=height)
    text = _slice(frame, land)
    return f"{whose} {text}" if mixes_losses(frame.moment.lesson) else text


def _slice(frame: Frame, land: Landscape) -> str:
    count, obstacle = len(land.anchor) - 2, land.survey.terrain.obstacle
    if count > _MOST_LISTED or land.run.loss.outputs > 1:
        others = tr("the other {count:,} weights are held", count=count)
    else:
        held = ((j, w) for j, w in enumerate(land.anchor) if j not in land.axes)
        others = ", ".join(
            f"{weight_name(frame.moment, j, brief=True)} = {fixed(w, 2)}" for j, w in held
        )
    if land.optimum is not None:
        if not count:
            return tr("The whole landscape. ✕ is the optimum.")
        return tr("Slice through the optimum ✕: {weights}", weights=others)
    if obstacle == "too-large":
        return tr("Too large for an optimum. Slice through the start: {weights}", weights=others)
    if reason := land.run.loss.no_optimum:
        sliced = tr("No optimum is sought. Slice through the start: {weights}", weights=others)
        return sliced if count else tr(reason)
    if count:
        return tr("No optimum. Slice through the start: {weights}", weights=others)
    return tr("No optimum: the ground falls for ever.")
