"""A cohort of bots plays a study."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from time import monotonic
from typing import Any

from forethought.bots.links import Link, Seat
from forethought.bots.script import script
from forethought.models.draws import SEED_LIMIT, draw
from forethought.models.errors import InputError
from forethought.models.model import Model, Values, draw_values
from forethought.play.position import Position
from forethought.play.protocol import Batch, BotEntry, Event
from forethought.play.replay import Replay
from forethought.tokens import new_token

OnMoves = Callable[[list[dict[str, Any]]], None]


@dataclass(frozen=True)
class Cohort:
    size: int
    seed: int
    model: str | None = None
    fixed: Values = field(default_factory=dict)
    last_trial: int | None = None
    human_pace: bool = False


class Simulation:
    def __init__(self, link: Link, cohort: Cohort) -> None:
        self.link, self.cohort = link, cohort
        self.family = link.design.task.family()
        self.model: Model = self.family.find(cohort.model) if cohort.model else self.family.default
        self.model.check(cohort.fixed)

    def run(self, on_moves: OnMoves = lambda _: None) -> Iterator[int]:
        """Yields each bot's count of moves as it ends. `on_moves` gets the acknowledged moves."""
        cohort = self.cohort
        at_once = cohort.size if cohort.human_pace else self.link.players_at_once
        playing: set[Future[int]] = set()
        with ThreadPoolExecutor(at_once) as pool:
            try:
                for index in range(cohort.size):
                    if len(playing) == at_once:
                        done, playing = wait(playing, return_when=FIRST_COMPLETED)
                        yield from (bot.result() for bot in done)
                    # Bots join one by one, so that a seed gives each the same condition every time.
                    entry = self._entry(index)
                    playing.add(pool.submit(self._play, entry, self.link.join(entry), on_moves))
                yield from (bot.result() for bot in as_completed(playing))
            except BaseException:
                self.link.stop.set()
                raise

    def _entry(self, index: int) -> BotEntry:
        seed = draw(self.cohort.seed, "bot", index) % SEED_LIMIT
        rng = Random(draw(seed, "parameters"))
        drawn = draw_values(self.model.parameters, self.family.typical, rng)
        values = drawn | dict(self.cohort.fixed)
        return BotEntry(key=new_token(), seed=seed, model=self.model.name, parameters=values)

    def _play(self, entry: BotEntry, seat: Seat, on_moves: OnMoves) -> int:
        game = self.link.design.game(seat.condition, entry.seed)
        replay, rng = Replay(game, Position(game.first_stage)), Random(draw(entry.seed, "play"))
        player = self.model.player(game, entry.parameters, rng)
        events = script(replay, player, self.family, rng, self.cohort.last_trial)
        for batch in self._paced(events) if self.cohort.human_pace else self._hurried(events):
            if self.link.stop.is_set():
                break
            if self.link.send(Batch(stream=seat.stream, events=batch)) != "ok":
                raise InputError(
                    f"The server set aside events of {seat.participant}. "
                    "Was it restored from a backup, or does it run another version?"
                )
            goals = {trial["trial"]: trial["goal"] for trial in replay.trials}
            shared = {"participant": seat.participant, "condition": seat.condition}
            on_moves([move | shared | {"goal": goals[move["trial"]]} for move in replay.moves])
            replay.forget_rows()
        return replay.position.n_moves

    def _hurried(self, events: Iterator[Event]) -> Iterable[list[Event]]:
        return iter(lambda: list(islice(events, self.link.batch_size)), [])

    def _paced(self, events: Iterator[Event]) -> Iterable[list[Event]]:
        """A bot that has fallen behind catches up with larger batches, as a page does."""
        began, due = monotonic(), list[Event]()
        for event in events:
            wait = began + event.at / 1000 - monotonic()
            due.append(event)
            if wait > 0 or len(due) == self.link.batch_size:
                self.link.stop.wait(wait)
                yield due
                due = []
        if due:
            yield due
