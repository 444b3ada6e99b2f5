"""Every panel, by name. A panel's module is imported when it is first shown."""

from importlib import import_module

from logit_gui.core.lesson import Moment
from logit_gui.core.messages import Message
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.plotting.panel import Panel

TITLES = {
    "data": Message("Data"),
    "sigmoid": Message("Sigmoid"),
    "loss": Message("Loss"),
    "rate-map": Message("Rate map"),
    "landscape": Message("Landscape"),
    "maths": Message("Maths"),
    "metrics": Message("Metrics"),
    "weights": Message("Weights"),
    "points": Message("Points"),
}
_ODDS = {"odds": Message("Odds"), "log-odds": Message("Log-odds")}


def title_of(name: str, moment: Moment) -> str:
    """The sigmoid panel is named after what it shows in the sigmoid's place."""
    loss, view = moment.lesson.run.loss, moment.view
    if name == "sigmoid":
        if loss.outputs > 1:
            return tr("Softmax")
        if view.margins:
            return tr("Loss by margin")
        if view.class_losses:
            return tr("Loss by class")
        if not loss.to_probability:
            return tr("Prediction")
        if view.odds in _ODDS:
            return tr(_ODDS[view.odds])
    return tr(TITLES[name])


def make_panel(name: str, session: Session) -> Panel:
    module = import_module(f"logit_gui.ui.panels.{name.replace('-', '_')}")
    if hasattr(module, "__path__"):  # A folder.
        module = import_module(f"{module.__name__}.panel")
    panel: Panel = getattr(module, f"{name.title().replace('-', '')}Panel")(session)
    panel.setObjectName(name)
    panel.setAccessibleName(tr(TITLES[name]))
    return panel
