"""A participant's key presses, with what they had seen before each, as arrays."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from forethought.models.knight import board

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
N_KEYS = len(board.KEYS)


@cache
def geometry(size: int) -> tuple[Indices, Array]:
    """By the cells' order in `board.landings`: where each jump lands, and all distances."""
    cells = {cell: index for index, cell in enumerate(board.landings(size))}
    landings = [[cells[to] for to in landing] for landing in board.landings(size).values()]
    distances = [list(map(board.distances(size, cell).__getitem__, cells)) for cell in cells]
    return np.array(landings), np.array(distances, dtype=float)


@dataclass
class Presses:
    size: int
    # For each move, clicks included:
    keys: Indices  # -1 for a click
    cells: Indices
    landings: Indices
    targets: Indices
    counts: NDArray[np.bool_]  # whether it enters the likelihood; the other presses still teach

    @cached_property
    def scored(self) -> NDArray[np.bool_]:
        return np.asarray(self.counts & (self.keys >= 0))

    @property
    def n_moves(self) -> int:
        return int(self.scored.sum())

    @cached_property
    def expected_distance(self) -> Array:
        """A key always makes one jump, so its counts are 1 each, plus the times it was seen."""
        landings, distances = geometry(self.size)
        left = distances[landings[self.cells].T, self.targets]
        shows_jump = (self.keys == np.arange(N_KEYS)[:, None]) & (self.landings != self.cells)
        times_seen = shows_jump.cumsum(axis=1) - shows_jump
        first = shows_jump.argmax(axis=1)
        jump_of_key = (landings[self.cells[first]] == self.landings[first, None]).argmax(axis=1)
        expected = (left.sum(axis=0) + times_seen * left[jump_of_key]) / (N_KEYS + times_seen)
        return np.ascontiguousarray(expected[:, self.scored])

    def measures(self, loglik: float) -> dict[str, float]:
        chance = -self.n_moves * np.log(N_KEYS)
        room = self.negative_entropy - chance
        return {"share_explained": (loglik - chance) / room if room > 0 else np.nan}

    @cached_property
    def negative_entropy(self) -> float:
        """Of the key given the cell and the target, with Grassberger's (2003) correction."""
        from scipy.special import digamma

        group = (self.cells * self.size**2 + self.targets)[self.scored]
        sizes = np.unique(group, return_counts=True)[1]
        n = np.unique(group * N_KEYS + self.keys[self.scored], return_counts=True)[1]
        corrected = digamma(n) + (-1.0) ** n * (digamma((n + 1) / 2) - digamma(n / 2)) / 2
        return float(n @ corrected - sizes @ np.log(sizes))
