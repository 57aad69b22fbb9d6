"""The bot that knows the board and the keys, in any task whose moves can all be undone."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

from forethought.models.contract import Game, Move, Trial
from forethought.models.graph import distances_from
from forethought.models.model import Model, Player, Values


@dataclass
class OptimalPlayer:
    game: Game[Any]
    rng: Random
    distances_by_goal: dict[str, dict[str, int]] = field(default_factory=dict)

    def move(self, trial: Trial, state: str, n_moves: int) -> Move:
        moves = self.game.moves(trial.controls)
        if trial.goal not in self.distances_by_goal:
            self.distances_by_goal[trial.goal] = distances_from(
                trial.goal, lambda here: (move.to for move in moves[here])
            )
        distance = self.distances_by_goal[trial.goal]
        return self.rng.choice([m for m in moves[state] if distance[m.to] < distance[state]])


class Optimal(Model):
    def player(self, game: Game[Any], values: Values, rng: Random) -> Player:
        return OptimalPlayer(game, rng)


OPTIMAL = Optimal("optimal", ())
