"""One sentence for each phase of a step in slow motion."""

from logit_gui.studio.frame import Frame


def narrate(frame: Frame) -> str:
    return ""
