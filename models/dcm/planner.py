"""A planner is a value for each step, a horizon and a number of roll-outs. Here it plays."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forethought.models.contract import Game, Move, Trial
from forethought.models.dcm.board import AWAY, DISTANCE, GOAL, MOVES, STATES, relabel
from forethought.models.model import Model, Player, Values

Array = NDArray[np.float64]
TIE = 1e-12


class Step(NamedTuple):
    """All that a planner can know of a step. Each field is an array over every kind of step."""

    distance: Array  # from where the step lands to the goal
    away: Array  # characters who are then away from home
    goes_back: Array  # 1 if it undoes the move before
    distance_now: Array  # from where the step begins to the goal


def _features(previous: str | None, state: str, to: str) -> tuple[int, ...]:
    return DISTANCE[to], AWAY[to], int(to == previous), DISTANCE[state]


# A context is (the state before this one, this one). A trial's first move has no state before.
CONTEXTS = [
    (previous, state)
    for state in STATES
    if state != GOAL
    for previous in (None, *(move.to for move in MOVES[state] if move.to != GOAL))
]
_KINDS = sorted({_features(r, s, move.to) for r, s in CONTEXTS for move in MOVES[s]})
STEPS = Step(*np.array(_KINDS, dtype=float).T)
# For each context: where each legal move lands, and which kind of step it is.
OPTIONS = {
    (r, s): [(move.to, _KINDS.index(_features(r, s, move.to))) for move in MOVES[s]]
    for r, s in CONTEXTS
}


@dataclass(frozen=True)
class Planner(Model):
    """`value(step, **parameters)` scores steps.

    The planner itself uses two parameters, where a model has them, and `value` gets the others:
    `beta` (else 1) scales the values in the softmax, and `sigma` (else 0) is the SD of their noise.
    """

    value: Callable[..., Array]
    horizon: int = 1
    rollouts: int = 1

    def step_values(self, values: Values) -> Array:
        own = {name: value for name, value in values.items() if name not in ("beta", "sigma")}
        return self.value(STEPS, **own)

    def player(self, game: Game[Any], values: Values, rng: Random) -> Player:
        return PlanningPlayer(self, values, rng)


class PlanningPlayer:
    def __init__(self, planner: Planner, values: Values, rng: Random) -> None:
        self.planner = planner
        self.step_values: list[float] = planner.step_values(values).tolist()
        self.beta = values.get("beta", 1.0)
        self.sigma = values.get("sigma", 0.0)
        self.rng = rng
        self.previous: str | None = None
        self.plan: list[str] = []

    def move(self, trial: Trial, state: str, n_moves: int) -> Move:
        if n_moves == 0:
            self.previous, self.plan = None, []
        here = relabel(state, trial.goal)
        if not self.plan:
            rollouts = [self._roll_out(here) for _ in range(self.planner.rollouts)]
            best = max(value for value, _ in rollouts)
            self.plan = self.rng.choice([plan for value, plan in rollouts if value >= best - TIE])
        self.previous = here
        to = relabel(self.plan.pop(0), GOAL, trial.goal)
        return next(move for move in MOVES[state] if move.to == to)

    def _roll_out(self, state: str) -> tuple[float, list[str]]:
        previous, value = self.previous, 0.0
        plan: list[str] = []
        while state != GOAL and len(plan) < self.planner.horizon:
            options = [
                (to, self.step_values[kind] + (self.sigma and self.rng.gauss(0, self.sigma)))
                for to, kind in OPTIONS[previous, state]
            ]
            weights = [exp(self.beta * value) for _, value in options]
            previous, (state, value) = state, self.rng.choices(options, weights)[0]
            plan.append(state)
        return value, plan
