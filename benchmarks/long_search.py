"""A slow search that shares no code with the shipped ones: SciPy's differential evolution."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import differential_evolution

from forethought.models.model import Parameter

Array = NDArray[np.float64]


def long_search(
    objective: Callable[[Array], Array], parameters: Sequence[Parameter], runs: int = 2
) -> float:
    """The best score inside the bounds, and on every combination of edges."""
    choices = [
        range(int(p.low), int(p.high) + 1) if p.whole else (np.nan, *p.edges) for p in parameters
    ]
    best = -np.inf
    for face, seed in product(product(*choices), range(runs)):
        pinned = np.array(face, dtype=float)
        is_free = np.isnan(pinned)

        def loss(
            free: Array, pinned: Array = pinned, is_free: NDArray[np.bool_] = is_free
        ) -> Array:
            points = np.repeat(pinned[:, None], free.shape[1], axis=1)
            points[is_free] = free
            return -np.fmax(objective(points), -1e100)

        found = differential_evolution(
            loss,
            [(p.low, p.high) for p, free in zip(parameters, is_free, strict=True) if free],
            strategy=("rand1bin", "best1bin")[seed % 2],
            popsize=20,
            maxiter=300,
            tol=0,
            atol=1e-4,
            polish=False,
            vectorized=True,
            updating="deferred",
            rng=seed,
        )
        best = max(best, -found.fun)
    return float(best)
