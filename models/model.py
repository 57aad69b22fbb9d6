"""What a model of a player must provide, whatever its task."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Protocol

from forethought.models.contract import Game, Move, Trial
from forethought.models.errors import InputError, suggest

Values = Mapping[str, float]


class Parameter(NamedTuple):
    name: str
    low: float
    high: float
    whole: bool = False


class Player(Protocol):
    def move(self, trial: Trial, state: str, n_moves: int) -> Move:
        """Make the next move of the trial, and learn from it."""


@dataclass(frozen=True)
class Model(ABC):
    name: str
    parameters: tuple[Parameter, ...]

    @abstractmethod
    def player(self, game: Game[Any], values: Values, rng: Random) -> Player: ...

    def check(self, values: Values) -> None:
        """Refuse a parameter that the model lacks, or a value out of its bounds."""
        known = {parameter.name: parameter for parameter in self.parameters}
        for name, value in values.items():
            if name not in known:
                hint = suggest(name, known) if known else "It has none."
                raise InputError(f"The model {self.name} has no parameter {name!r}. {hint}")
            _, low, high, whole = known[name]
            if not low <= value <= high or (whole and value != int(value)):
                kind = "a whole number" if whole else "a number"
                raise InputError(f"{name} must be {kind} from {low:g} to {high:g}, not {value:g}.")


@dataclass(frozen=True)
class Family:
    """A task's models, and how its bots behave unless they are told otherwise."""

    models: tuple[Model, ...]
    default: Model
    # A bot's parameters are uniform on these ranges; one that is not listed, on its bounds.
    typical: Mapping[str, tuple[float, float]]
    median_move_ms: float

    def find(self, name: str) -> Model:
        known = {model.name: model for model in self.models}
        if name not in known:
            raise InputError(f"This task has no model called {name!r}. {suggest(name, known)}")
        return known[name]

    def draw_values(self, model: Model, rng: Random) -> dict[str, float]:
        values: dict[str, float] = {}
        for name, low, high, whole in model.parameters:
            low, high = self.typical.get(name, (low, high))
            values[name] = rng.randint(int(low), int(high)) if whole else rng.uniform(low, high)
        return values
