"""`prepare` compiles whatever a run can ask for."""

from functools import cache

import numpy as np
import pytest

from logit_gui.core import prepare
from logit_gui.core.compiler.cache import is_complete
from logit_gui.core.fit import fit
from logit_gui.core.messages import InputError
from logit_gui.core.points import Points
from logit_gui.core.run import Run
from logit_gui.core.settings import SPECS, Settings
from logit_gui.core.sweep import sweep


@pytest.fixture
def asked(monkeypatch):
    """Records which kernels are asked for, and compiles none."""
    kernels = set()

    def recorder(kind, result):
        return cache(
            lambda *variant: lambda *given: kernels.add((kind, *variant)) or result(*given)
        )

    def last_stop(stops, out):
        out[:] = 0
        return int(stops[-1])

    monkeypatch.setattr(
        "logit_gui.core.training.descent._descent",
        recorder("descent", lambda *a: last_stop(*a[6:8])),
    )
    monkeypatch.setattr(
        "logit_gui.core.training.newton_steps._stepping",
        recorder("newton", lambda *a: last_stop(*a[6:8])),
    )
    monkeypatch.setattr(
        "logit_gui.core.model.measure._measuring", recorder("loss", lambda *_: None)
    )
    return kernels


def test_no_run_needs_a_kernel_that_was_not_prepared(asked, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert not is_complete()
    prepare.prepare()
    prepared, random = set(asked), np.random.default_rng(0)
    assert is_complete()
    asked.clear()
    for _ in range(600):
        columns, classes = (
            random.choice([1, 2, random.integers(3, 40)]),
            max(2, random.integers(-4, 11)),
        )
        words = {
            name: random.choice(list(SPECS[name].words))
            for name in ("loss", "optimizer", "class_weight")
            if random.random() < 0.4
        }
        points = Points.of(random.normal(size=(9, columns)), np.arange(9) % 2, int(classes))
        try:
            run = Run.of(
                points,
                Settings(degree=random.integers(1, 4 if columns < 9 else 2)).changed(**words),
            )
        except InputError:
            continue
        assert fit(run, 2).loss == sweep(run, [0.1], 2).loss[0]
    assert len(asked) > 50 and asked <= prepared
