"""Where the icons, translations, sample data and built-in lessons are installed."""

from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(str(files("logit_gui_resources").joinpath(*parts)))
