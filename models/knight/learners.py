"""The paper's models of key presses."""

from forethought.models.knight.learner import Array, Learner, Seen
from forethought.models.model import Family, Parameter
from forethought.models.optimal import OPTIMAL

BETA = Parameter("beta", 0, 50)
ETA = Parameter("eta", 0, 1)
OMEGA = Parameter("omega", 0, 1)


def bayes_bfs(seen: Seen, beta: float) -> Array:
    return seen.softmax(-beta, seen.expected_distance)


def persistence(seen: Seen, beta: float, eta: float) -> Array:
    return seen.softmax(beta, seen.trace(eta))


def both(seen: Seen, beta: float, eta: float, omega: float) -> Array:
    return omega * bayes_bfs(seen, beta) + (1 - omega) * persistence(seen, beta, eta)


def indifferent(seen: Seen) -> Array:
    return bayes_bfs(seen, beta=0)


BOTH = Learner("bayes-bfs-persistence", (BETA, ETA, OMEGA), both)

FAMILY = Family(
    models=(
        Learner("bayes-bfs", (BETA,), bayes_bfs),
        Learner("persistence", (BETA, ETA), persistence),
        BOTH,
        Learner("random", (), indifferent),
        OPTIMAL,
    ),
    default=BOTH,
    typical={"beta": (1.5, 2.5), "eta": (0.1, 0.5), "omega": (0.45, 0.60)},
    median_move_ms=600,
)
