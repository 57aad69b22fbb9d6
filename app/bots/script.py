"""What a bot does, as the events that a page would send, on a virtual clock."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from math import inf
from random import Random

from forethought.models.model import Family, Player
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
    p, game = replay.position, replay.game
    pause_ms = (game.settings.feedback_seconds + game.settings.gap_seconds) * 1000
    for n in count(1):
        trial, at = replay.trial, p.acted_ms
        event: Event
        if p.in_session and trial is None:
            event = SessionEnd(n=n, at=at, reason="completed")
        elif p.finished or trial is None or trial.number > (last_trial or inf):
            return
        elif not p.in_session:
            event = SessionStart(n=n, at=at, day=_FIRST_DAY + timedelta(days=p.session))
        elif p.state is None:
            at += pause_ms
            if at >= replay.session_deadline:
                event = SessionEnd(n=n, at=at, reason="time_up")
            else:
                event = TrialStart(n=n, at=at, trial=p.trial, start=trial.start, goal=trial.goal)
        else:
            at = round(at + family.move_time_ms(rng), 1)
            deadline = p.trial_onset_ms + (trial.deadline_ms or inf)
            limit = replay.session_deadline if game.sessions.cuts_trial else inf
            if limit < min(at, deadline):
                event = SessionEnd(n=n, at=limit, reason="time_up")
            elif deadline < at:
                event = Timeout(n=n, at=deadline, trial=p.trial)
            else:
                action, to = player.move(trial, p.state, p.trial_moves)
                move = p.trial_moves + 1
                event = MoveMade(n=n, at=at, trial=p.trial, move=move, action=action, to=to)
        replay.apply(event)
        yield event
