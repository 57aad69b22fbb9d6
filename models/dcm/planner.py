"""A planner is a value for each step, a horizon and a number of roll-outs.

That one definition gives its bot, its likelihood and its curve.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from forethought.models.contract import Game
from forethought.models.dcm.history import Paths
from forethought.models.dcm.player import PlanningPlayer
from forethought.models.dcm.steps import STEPS, Array
from forethought.models.errors import InputError
from forethought.models.model import Model, Player, Values

if TYPE_CHECKING:
    from forethought.models.dcm.chances import Chances


@dataclass(frozen=True)
class Planner(Model):
    """`value(step, **parameters)` scores steps, with NumPy operations that broadcast.

    The planner itself uses two parameters, where a model has them, and `value` gets the others:
    `beta` (else 1) scales the values in the softmax, and `sigma` (else 0) is the SD of their noise.
    """

    value: Callable[..., Array]
    horizon: int = 1
    rollouts: int = 1

    @property
    def methods(self) -> tuple[str, ...]:
        return ("curve",) if "sigma" in self.names else ("likelihood", "curve")

    def player(self, game: Game[Any], values: Values, rng: Random) -> Player:
        step_values = self.step_values(self._point(values))[:, 0].tolist()
        beta, sigma = values.get("beta", 1.0), values.get("sigma", 0.0)
        return PlanningPlayer(step_values, beta, sigma, self.horizon, self.rollouts, rng)

    def score(self, history: Paths, method: str, values: Values) -> float:
        return float(self.chances.objective(history, method)(self._point(values))[0])

    def search(self, history: Paths, method: str, seed: int) -> Values:
        return dict(zip(self.names, self.chances.best(history, method, seed).tolist(), strict=True))

    def predict(self, history: Paths, values: Values) -> dict[str, Array]:
        if "likelihood" not in self.methods:
            raise InputError(f"{self.name} has no exact probabilities. Simulate it instead.")
        return self.chances.of_each_move(history, self._point(values))

    def step_values(self, points: Array) -> Array:
        """A row for each kind of step. `points` has a row for each parameter, and columns alike."""
        named = zip(self.names, points, strict=True)
        values = np.empty((len(STEPS.distance), points.shape[1]))
        values[:] = self.value(STEPS, **{n: p for n, p in named if n not in ("beta", "sigma")})
        return values

    @cached_property
    def chances(self) -> "Chances":
        # A bot has no use for Numba, which is slow to load.
        from forethought.models.dcm.chances import Chances

        return Chances(self)

    def _point(self, values: Values) -> Array:
        return np.array([values[name] for name in self.names], dtype=float).reshape(-1, 1)
