"""The optimum as a statistics course reads it: Wald tests, intervals, odds ratios and deviance."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from logit_gui.core.model.model import Model
from logit_gui.core.model.optimum import Optimum
from logit_gui.core.points import Floats, Ints, Labels

_REACH = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Bias first, in the data's own units. With more than two classes, there is a row for each
    class but the base, and it is set against the base."""

    coefficients: Floats
    standard_errors: Floats | None
    """None, as are the tests and intervals, for collinear terms, and unless the plain likelihood
    is maximised: with log loss, no penalty and no class weights."""

    @property
    def z_values(self) -> Floats | None:
        return None if self.standard_errors is None else self.coefficients / self.standard_errors

    @property
    def p_values(self) -> Floats | None:
        """Two-sided."""
        z = self.z_values
        return None if z is None else np.vectorize(math.erfc)(np.abs(z) / math.sqrt(2))

    @property
    def intervals(self) -> Floats | None:
        """95%, with a last axis of low and high."""
        if self.standard_errors is None:
            return None
        reach = self.standard_errors[..., None] * (-_REACH, _REACH)
        return np.asarray(self.coefficients[..., None] + reach)

    @property
    def odds_ratios(self) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.coefficients)


def bias_and_weights(model: Model) -> tuple[Any, Floats]:
    """As results give them. With more than two classes, each has a bias and a row of weights."""
    table = (model if model.origin is None else model.about(None)).table
    return table[0].copy() if table.ndim > 1 else float(table[0]), table[1:].T.copy()


@dataclass(frozen=True, eq=False)
class Best(Coefficients):
    """The optimum in the data's own units. Its coefficients are against class 0."""

    bias: Any
    """A float, or with more than two classes an array."""
    weights: Floats
    loss: float
    objective: float
    model: Model
    deviance: float | None
    """None, as is the AIC, unless the plain likelihood is maximised."""
    null_deviance: float
    aic: float | None
    _optimum: Optimum

    @classmethod
    def of(cls, optimum: Optimum, y: Labels) -> "Best":
        counts, table = np.bincount(y), _against(optimum, 0)
        deviance, freedom = 2 * len(y) * optimum.loss, optimum.freedom
        return cls(
            table.coefficients,
            table.standard_errors,
            *bias_and_weights(optimum.model),
            optimum.loss,
            optimum.objective,
            optimum.model,
            deviance if freedom else None,
            float(-2 * counts @ np.log(counts / len(y))),
            deviance + 2 * freedom if freedom else None,
            optimum,
        )

    def by_group(self, counts: Ints) -> tuple[float, float] | None:
        """The deviance and AIC as they are for grouped data, given counts by [group, class]: from
        the model that fits each group's shares, and with the ways to order each group's cases."""
        if self.deviance is None or self.aic is None:
            return None
        sizes, log_factorial = counts.sum(axis=1), np.vectorize(lambda n: math.lgamma(n + 1))
        saturated = -(counts * np.log(np.maximum(counts, 1) / sizes[:, None])).sum()
        orderings = log_factorial(sizes).sum() - log_factorial(counts).sum()
        return max(self.deviance - 2 * float(saturated), 0.0), self.aic - 2 * float(orderings)

    def against(self, base: int, origin: Floats | None = None) -> Coefficients:
        """With another base class, or with powers about `origin`. Of two classes, the base is
        always class 0."""
        return _against(self._optimum, base, origin)


def _against(optimum: Optimum, base: int, origin: Floats | None = None) -> Coefficients:
    model = optimum.model
    if origin is not None or model.origin is not None:
        model = model.about(origin)
    table, covariance = np.atleast_2d(model.table.T).copy(), optimum.covariance(origin)
    if len(table) == 1:
        return Coefficients(
            table[0], None if covariance is None else np.sqrt(np.abs(covariance[:, 0, 0]))
        )
    contrasts = np.delete(np.eye(len(table)) - np.eye(len(table))[base], base, axis=0)
    if covariance is None:
        return Coefficients(contrasts @ table, None)
    variances = np.einsum("ka,jab,kb->kj", contrasts, covariance, contrasts)
    return Coefficients(contrasts @ table, np.sqrt(np.abs(variances)))
