"""A learner turns what a player has seen so far into the chance of each key.

That one definition gives both its bot and its likelihood.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

import numpy as np

from forethought.models import climbing
from forethought.models.contract import Game
from forethought.models.knight.board import KEYS
from forethought.models.knight.player import LearningPlayer
from forethought.models.knight.presses import Array, Presses
from forethought.models.model import Model, Player, Values


class Seen(Protocol):
    """What a player knows before a press. The first axis of each array runs over the keys."""

    @property
    def expected_distance(self) -> Array:
        """Jumps to the target after each key, as far as the presses so far have taught."""

    def trace(self, eta: float) -> Array:
        """How much each key has been pressed of late; `eta` is the weight of the last press."""

    def softmax(self, beta: float, preference: Array) -> Array:
        """Chances in proportion to exp(beta * preference). Mix them only by weighted sums."""


@dataclass(frozen=True)
class Learner(Model):
    """`chances(seen, **parameters)` returns a `seen.softmax`, or a mixture of them."""

    chances: Callable[..., Array]

    @property
    def methods(self) -> tuple[str, ...]:
        return ("likelihood",)

    def player(self, game: Game[Any], values: Values, rng: Random) -> Player:
        return LearningPlayer(self.chances, game, values, rng)

    def score(self, history: Presses, method: str, values: Values) -> float:
        return self.loglik(history)([values[name] for name in self.names])

    def search(self, history: Presses, method: str, seed: int) -> Values:
        best = climbing.maximise(self.loglik(history), self.parameters)
        return dict(zip(self.names, best, strict=True))

    def predict(self, history: Presses, values: Values) -> dict[str, Array]:
        columns = {}
        for name, key in {"probability": None, **{f"p_{k}": i for i, k in enumerate(KEYS)}}.items():
            columns[name] = np.full(len(history.keys), np.nan)
            columns[name][history.scored] = self.chances(_hindsight(history, key), **values)
        return columns

    def loglik(self, history: Presses) -> climbing.Loglik:
        seen = _hindsight(history)

        def of(values: Sequence[float]) -> float:
            chances = self.chances(seen, **dict(zip(self.names, values, strict=True)))
            return float(np.log(chances).sum())

        return of


def _hindsight(history: Presses, key: int | None = None) -> Seen:
    # A bot has no use for Numba, which is slow to load.
    from forethought.models.knight.hindsight import Hindsight

    return Hindsight(history, key)
