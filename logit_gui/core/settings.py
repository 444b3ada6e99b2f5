"""Every training setting, declared once.

The command line, the Python API, lesson files and the window's controls all read this.
"""

import math
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from logit_gui.core.compiler.portable import portable
from logit_gui.core.messages import InputError, Message
from logit_gui.core.model.losses.table import LOSSES
from logit_gui.core.optimizers import OPTIMIZERS, Optimizer

MAX_STEP = 10**15
MAX_RATES = 4096
MAX_START = 1e50


@dataclass(frozen=True)
class Spec:
    """What a setting may be: a number from `low` to `high`, one of `words`, or a switch."""

    label: Message
    help: Message
    kind: type
    low: float = 0
    high: float = 0
    words: dict[str, Message] = field(default_factory=dict)

    def check(self, name: str, value: Any) -> Any:
        """Return the value in its canonical type. Text is parsed as a user would type it."""
        if isinstance(value, str):
            if value.strip().lower() in self.words:
                return value.strip().lower()
            value = self._parse(value)
        checked = self._canonical(value)
        if checked is None:
            raise InputError(
                "{name} must be {allowed}, not {value}.",
                name=name,
                allowed=self._allowed(),
                value=repr(value) if isinstance(value, str) else value,
            )
        return checked

    def _parse(self, text: str) -> object:
        typed = text.replace("−", "-")
        try:
            if self.kind is tuple:
                return tuple(map(_quotient, typed.replace(",", " ").split()))
            return int(typed) if typed.strip().lstrip("+-").isdigit() else _quotient(typed)
        except (ValueError, ZeroDivisionError):
            return text

    def _canonical(self, value: Any) -> object:
        if self.kind is bool:
            return bool(value) if isinstance(value, Real | np.bool_) and value in (0, 1) else None
        if self.kind is tuple:
            numbers = list(value) if isinstance(value, list | tuple) or np.ndim(value) else []
            return tuple(map(float, numbers)) if numbers and all(map(self._fits, numbers)) else None
        if self.kind is str or not self._fits(value):
            return None
        whole = isinstance(value, Integral) or value == math.floor(value)
        return self.kind(value) if whole or self.kind is float else None

    def _fits(self, value: Any) -> bool:
        number = isinstance(value, Real) and not isinstance(value, bool)
        return number and bool(self.low <= value <= self.high)

    def _allowed(self) -> Message:
        words = ", ".join(self.words)
        if self.kind is bool:
            return Message("true or false")
        if self.kind is str:
            return Message("one of {words}", words=words)
        if self.kind is tuple:
            numbers = Message("a list of numbers within ±{high:g}, bias first", high=self.high)
        elif self.kind is int:
            numbers = Message(
                "a whole number from {low:,} to {high:,}", low=self.low, high=self.high
            )
        else:
            numbers = Message("a number from {low:g} to {high:g}", low=self.low, high=self.high)
        return Message("{words} or {numbers}", words=words, numbers=numbers) if words else numbers


def typed_number(name: str, text: str, limit: float) -> float:
    """What was typed into any other number field, which must lie within ±`limit`."""
    return float(replace(RATE, low=-limit, high=limit).check(name, text))


def _quotient(text: str) -> float:
    """A number, or a fraction such as 1/118."""
    top, slash, bottom = text.partition("/")
    return float(top) / float(bottom) if slash else float(top)


@portable
def batch_factor(summed: bool, size: int) -> int:
    """How many times the step of a mean is taken: reduction `sum` takes it for each point."""
    return size if summed else 1


def _setting(default: object, label: Message, help: Message, kind: type, **limits: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(label, help, kind, **limits)})


@dataclass(frozen=True)
class Settings:
    """How a run trains. Making one checks every value."""

    rate: float = _setting(
        0.1,
        Message("Learning rate"),
        Message("How far each step moves the weights against the gradient."),
        float,
        low=1e-30,
        high=1e12,
    )
    batch: int | Literal["all"] = _setting(
        1,
        Message("Batch size"),
        Message("How many points each step looks at: more is smoother, and more work."),
        int,
        low=1,
        high=10**9,
        words={"all": Message("all")},
    )
    reduction: str = _setting(
        "mean",
        Message("Combine by"),
        Message("Average the batch's gradients, or add them up as many textbooks do."),
        str,
        words={"mean": Message("mean"), "sum": Message("sum")},
    )
    order: str = _setting(
        "shuffle",
        Message("Order"),
        Message("Visit the points in a new order every epoch, or always in the order given."),
        str,
        words={"shuffle": Message("shuffled"), "fixed": Message("fixed")},
    )
    steps: int = _setting(
        10_000,
        Message("Step limit"),
        Message("How many steps a run takes before it stops."),
        int,
        high=MAX_STEP,
    )
    seed: int = _setting(
        0,
        Message("Seed"),
        Message("The same seed gives the same order, random start and held-out points."),
        int,
        low=-(2**63),
        high=2**63 - 1,
    )
    start: str | tuple[float, ...] = _setting(
        "zero",
        Message("Starting weights"),
        Message("Where the weights begin: zero, random, or numbers with the bias first."),
        tuple,
        low=-MAX_START,
        high=MAX_START,
        words={"zero": Message("zero"), "random": Message("random")},
    )
    scale: bool = _setting(
        True,
        Message("Scale features"),
        Message("Standardise each column, so that one learning rate suits every weight."),
        bool,
    )
    degree: int = _setting(
        1,
        Message("Degree"),
        Message("Add powers of the features up to this degree, so that the boundary can curve."),
        int,
        low=1,
        high=6,
    )
    l2: float = _setting(
        0.0,
        Message("L2 penalty"),
        Message("Pull every weight towards zero, which smooths the boundary."),
        float,
        high=1e6,
    )
    l1: float = _setting(
        0.0,
        Message("L1 penalty"),
        Message("Push the weights that help least to exactly zero."),
        float,
        high=1e6,
    )
    holdout: float = _setting(
        0.0,
        Message("Held-out share"),
        Message("Keep this share of the points out of training, to test the model on."),
        float,
        high=0.9,
    )
    loss: str = _setting(
        "log",
        Message("Loss"),
        Message("What a mistake costs. Logistic regression is log loss; the rest are its rivals."),
        str,
        words={name: loss.title for name, loss in LOSSES.items()},
    )
    class_weight: str = _setting(
        "none",
        Message("Class weights"),
        Message("Balanced weights make each class count the same, however few its points."),
        str,
        words={"none": Message("none"), "balanced": Message("balanced")},
    )
    optimizer: str = _setting(
        "sgd",
        Message("Optimizer"),
        Message("The rule that turns a gradient into a step."),
        str,
        words={name: optimizer.title for name, optimizer in OPTIMIZERS.items()},
    )
    schedule: str = _setting(
        "constant",
        Message("Schedule"),
        Message("Shrink the rate as the steps go by, so that the noise dies down."),
        str,
        words={
            "constant": Message("constant"),
            "inverse-sqrt": Message("1/√t"),
            "inverse": Message("1/t"),
        },
    )
    decay: float = _setting(
        100.0,
        Message("Decay time"),
        Message("The schedule's time scale: after this many steps, a 1/t rate has halved."),
        float,
        low=0.001,
        high=MAX_STEP,
    )
    omit: tuple[int, ...] = ()
    """The features that are switched off, counted from 0. It is no option: tables choose theirs."""
    still: bool = False
    """Whether the run stays at its start, as a line made by hand does in a race."""

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            if (value := getattr(self, name)) is not getattr(Settings, name):  # Its default.
                object.__setattr__(self, name, spec.check(name, value))
        if min(self.omit, default=0) < 0:
            raise InputError("{name} cannot be {value}.", name="omit", value=self.omit)
        object.__setattr__(self, "omit", tuple(sorted(set(self.omit))))
        if self.rule.second_order:
            self._check_second_order()

    def _check_second_order(self) -> None:
        if LOSSES[self.loss].bend is None:
            raise InputError(
                "Newton's method needs curvature, and the loss “{loss}” is made of straight lines.",
                loss=LOSSES[self.loss].title,
            )
        if self.l1:
            raise InputError("Newton's method cannot take an L1 penalty, which has a corner at 0.")
        if self.batch != "all":
            raise InputError("Newton's method looks at every point, so its batch size is all.")

    def changed(self, **changes: Any) -> "Settings":
        """A copy with new values, each checked. Newton's method brings its own defaults."""
        if unknown := changes.keys() - vars(self).keys():
            raise InputError(
                "There is no setting {name}. The settings are {names}.",
                name=min(unknown),
                names=", ".join(SPECS),
            )
        chosen = SPECS["optimizer"].check("optimizer", changes.get("optimizer", self.optimizer))
        if OPTIMIZERS[chosen].second_order and not self.rule.second_order:
            changes = {"rate": 1.0, "batch": "all"} | changes
        return replace(self, **changes)

    @property
    def summed(self) -> bool:
        return self.reduction == "sum"

    @property
    def rule(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @property
    def penalised(self) -> bool:
        return self.l1 > 0 or self.l2 > 0


SPECS: dict[str, Spec] = {
    each.name: each.metadata["spec"] for each in fields(Settings) if each.metadata
}
RATE = SPECS["rate"]

RACED = ("rate", "batch", "optimizer", "schedule", "decay", "scale", "loss", "class_weight")
"""The settings in which the runs of a race may differ. They share all the others."""
