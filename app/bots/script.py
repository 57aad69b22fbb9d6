"""What a bot does, as the events that a page would send, on a virtual clock."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from math import inf
from random import Random

from forethought.models.model import Family, Player
from forethought.models.playing import Pace, timed_moves
from forethought.play.protocol import (
    Event,
    MoveMade,
    SessionEnd,
    SessionStart,
    Timeout,
    TrialStart,
)
from forethought.play.replay import Replay

_FIRST_DAY = date(2000, 1, 1)


def script(
    replay: Replay, player: Player, family: Family, rng: Random, last_trial: int | None
) -> Iterator[Event]:
    """The bot keeps a replay of its own, as a page keeps its own state."""
    for event in _events(replay, player, family.move_time_ms, rng, last_trial or inf):
        replay.apply(event)
        yield event


def _events(
    replay: Replay, player: Player, pace: Pace, rng: Random, last_trial: float
) -> Iterator[Event]:
    """Each must be applied to the replay before the next is asked for."""
    p, game, n = replay.position, replay.game, count(1).__next__
    pause_ms = (game.settings.feedback_seconds + game.settings.gap_seconds) * 1000
    while (trial := replay.trial) and not p.finished and trial.number <= last_trial:
        if not p.in_session:
            yield SessionStart(n=n(), at=p.acted_ms, day=_FIRST_DAY + timedelta(days=p.session))
        if (onset := p.acted_ms + pause_ms) >= replay.session_deadline:
            yield SessionEnd(n=n(), at=onset, reason="time_up")
            continue
        yield TrialStart(n=n(), at=onset, trial=p.trial, start=trial.start, goal=trial.goal)
        deadline = onset + (trial.deadline_ms or inf)
        cut_off = replay.session_deadline if game.sessions.cuts_trial else inf
        steps = timed_moves(player, trial, pace, rng, onset, min(deadline, cut_off))
        for move, (action, to, at) in enumerate(steps, 1):
            yield MoveMade(n=n(), at=at, trial=p.trial, move=move, action=action, to=to)
        if p.state is None:  # a move ended it
            continue
        if cut_off < deadline:
            yield SessionEnd(n=n(), at=cut_off, reason="time_up")
        else:
            yield Timeout(n=n(), at=deadline, trial=p.trial)
    if p.in_session and trial is None:
        yield SessionEnd(n=n(), at=p.acted_ms, reason="completed")
