"""Every panel, by name. A panel's module is imported when it is first shown."""

from importlib import import_module

from logit_gui.core.messages import Message
from logit_gui.ui.desk import Desk
from logit_gui.ui.i18n import tr
from logit_gui.ui.plot import Plot

TITLES = {
    "data": Message("Data"),
    "sigmoid": Message("Sigmoid"),
    "loss": Message("Loss"),
    "rate-map": Message("Rate map"),
    "landscape": Message("Landscape"),
    "maths": Message("Maths"),
    "metrics": Message("Metrics"),
}


def make_panel(name: str, desk: Desk) -> Plot:
    module = import_module(f"logit_gui.ui.panels.{name.replace('-', '_')}")
    panel: Plot = getattr(module, f"{name.title().replace('-', '')}Panel")(desk)
    panel.setObjectName(name)
    panel.setAccessibleName(tr(TITLES[name]))
    return panel
