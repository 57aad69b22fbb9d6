"""The paper's planners, and their rivals."""

import numpy as np

from forethought.models.dcm.planner import Array, Planner, Step
from forethought.models.model import Family, Parameter
from forethought.models.optimal import OPTIMAL

BETA = Parameter("beta", 0.001, 20)
GAMMA = Parameter("gamma", 0.001, 1)
ETA = Parameter("eta", 0, 1)
NR = Parameter("nr", 0, 1)
REACH = Parameter("reach", 1, 6, whole=True)
SIGMA = Parameter("sigma", 0, 1)
ROLLOUTS = 3


def heuristic(
    step: Step, gamma: float, eta: float = 0, nr: float = 0, reach: float = np.inf
) -> Array:
    remoteness = eta * np.minimum(step.distance, reach) + (1 - eta) * step.away
    value: Array = gamma**remoteness - nr * step.goes_back
    return value


def klahr(step: Step, foresee: float, greed: float, avoid: float) -> Array:
    sees_the_goal = (step.distance_now <= 2) & (step.distance < step.distance_now)
    return foresee * sees_the_goal - greed * step.away - avoid * step.goes_back


def indifferent(step: Step) -> Array:
    return np.zeros_like(step.distance)


def _paper(name: str, horizon: int, *parameters: Parameter) -> Planner:
    return Planner(name, (BETA, GAMMA, *parameters), heuristic, horizon, ROLLOUTS)


FULL = {h: _paper(f"h{h}", h, ETA, NR) for h in (1, 2, 3)}

FAMILY = Family(
    models=(
        *FULL.values(),
        *(_paper(f"h{h}-markov", h, ETA) for h in FULL),
        *(_paper(f"h{h}-greedy", h, NR) for h in FULL),
        _paper("h2-saturating", 2, ETA, NR, REACH),
        _paper("h2-noisy", 2, ETA, NR, SIGMA),
        Planner("klahr", tuple(Parameter(n, 0, 10) for n in ("foresee", "greed", "avoid")), klahr),
        Planner("random", (), indifferent),
        OPTIMAL,
    ),
    default=FULL[2],
    typical={
        "beta": (7, 12),
        "gamma": (0.40, 0.55),
        "eta": (0.35, 0.55),
        "nr": (0.35, 0.65),
        "reach": (2, 5),
        "sigma": (0.02, 0.2),
        "foresee": (2, 5),
        "greed": (0.5, 2),
        "avoid": (2, 5),
    },
    median_move_ms=3000,
)
