"""What a player had seen before each of their presses, all at once."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from forethought.models.knight import kernels
from forethought.models.knight.presses import Array, Presses

# Any more, and each new array takes fresh pages of memory, which costs more than the arithmetic.
_REMEMBERED = 4


class Hindsight:
    """A `Seen` whose `softmax` gives the chance of one key at each press.

    It remembers its latest results, so a search pays only for the part of a model that it changed.
    """

    def __init__(self, presses: Presses, key: int | None = None) -> None:
        """By default the key is the one that was pressed."""
        self._keys = presses.keys[presses.scored] if key is None else np.full(presses.n_moves, key)
        self._traces: Callable[[float], Array] = lru_cache(_REMEMBERED)(
            partial(kernels.traces, presses.keys, presses.scored)
        )
        self._softmaxes: dict[tuple[float, int], tuple[Array, Array]] = {}
        self.expected_distance = presses.expected_distance

    def trace(self, eta: float) -> Array:
        return self._traces(float(eta))

    def softmax(self, beta: float, preference: Array) -> Array:
        name = (beta, id(preference))
        # An entry keeps its preference, so that the id is not used again.
        entry = self._softmaxes.pop(name, None) or (
            preference,
            kernels.softmax_at(self._keys, float(beta), preference),
        )
        self._softmaxes[name] = entry
        if len(self._softmaxes) > _REMEMBERED:
            del self._softmaxes[next(iter(self._softmaxes))]
        return entry[1]
