"""A participant's twin, and other bots, play the very trials that the participant met."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from forethought.models.contract import Game, Trial
from forethought.models.draws import draw
from forethought.models.model import Model, Values
from forethought.models.simulation import Played, play_trial

REPEATS = 10


class Performance(NamedTuple):
    """By trial: means over the repeats, and the play of the first."""

    optimal: list[float]
    points: list[float]
    sample: list[Played]


def perform(
    game: Game[Any],
    trials: Sequence[Trial],
    model: Model,
    values: Values,
    wait_ms: Callable[[Random], float],
) -> Performance:
    """Each repeat is a fresh player, who learns from their own moves alone."""
    optimal, points, sample = [0.0] * len(trials), [0.0] * len(trials), []
    for repeat in range(REPEATS):
        rng = Random(draw(game.seed, "twin", model.name, repeat))
        player = model.player(game, values, rng)
        for index, trial in enumerate(trials):
            played = play_trial(player, trial, wait_ms, rng)
            optimal[index] += (played.verdict.outcome == "optimal") / REPEATS
            points[index] += (played.verdict.points or 0) / REPEATS
            if repeat == 0:
                sample.append(played)
    return Performance(optimal, points, sample)
