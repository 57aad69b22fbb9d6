"""What a planner can know of a step, and which steps are open in each context."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forethought.models.dcm.board import AWAY, DISTANCE, GOAL, MOVES, STATES

Array = NDArray[np.float64]
# (the state before this one, this one). A trial's first move has no state before.
Context = tuple[str | None, str]
# End values this close are equal.
TIE = 1e-12


class Step(NamedTuple):
    """Each field is a column with a row for every kind of step."""

    distance: Array  # from where the step lands to the goal
    away: Array  # characters who are then away from home
    goes_back: Array  # 1 if it undoes the move before
    distance_now: Array  # from where the step begins to the goal


def _features(previous: str | None, state: str, to: str) -> tuple[int, ...]:
    return DISTANCE[to], AWAY[to], int(to == previous), DISTANCE[state]


_CONTEXTS: list[Context] = [
    (previous, state)
    for state in STATES
    if state != GOAL
    for previous in (None, *(move.to for move in MOVES[state] if move.to != GOAL))
]
_KINDS = sorted({_features(r, s, move.to) for r, s in _CONTEXTS for move in MOVES[s]})
STEPS = Step(*np.array(_KINDS, dtype=float).T[:, :, None])
# For each context: where each legal move lands, and which kind of step it is.
OPTIONS = {
    (r, s): [(move.to, _KINDS.index(_features(r, s, move.to))) for move in MOVES[s]]
    for r, s in _CONTEXTS
}
