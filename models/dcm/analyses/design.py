"""A study's settings, in words and against the paper's."""

from forethought.models.dcm.settings import DcmSettings

# These set how much a child plays, and not what. The paper's own children differed in that.
_SCHEDULE = {"sessions", "session_minutes", "one_session_a_day"}


def has_papers_design(settings: DcmSettings) -> bool:
    own = settings.model_copy(update={"minimum_shown_in": sorted(set(settings.minimum_shown_in))})
    return own.model_dump(exclude=_SCHEDULE) == DcmSettings().model_dump(exclude=_SCHEDULE)


def describe(settings: DcmSettings) -> str:
    s, low, high = settings, settings.min_distance, settings.max_distance
    streak = _streak(s.wins_per_step)
    stairs = f"the start distance was {low} and the phase ended after {streak}"
    mixed = f"the start distance was {low}"
    if low < high:
        stairs = f"the start distance rose from {low} to {high}, one step after every {streak}"
        mixed = f"the start distance was drawn uniformly from {low} to {high}"
    minimum = "a trial was won only in the minimum number of moves"
    phases = {
        1: f"{stairs}, and a trial was won if solved within {_count(s.phase_1_move_limit, 'move')}",
        2: f"{stairs}, and {minimum}",
        3: f"{mixed}, {minimum}, and the phase ended after {_count(s.checkpoints, 'checkpoint')} "
        f"of {_streak(s.wins_per_checkpoint)}",
        4: f"{mixed}, {minimum}, and play went on to the end of the study",
    }
    played = [phase for phase in phases if phase >= s.first_phase]
    shown = [str(phase) for phase in played if phase in s.minimum_shown_in]
    where = f"phases {', '.join(shown[:-1])} and " if len(shown) > 1 else "phase "
    return " ".join(
        [
            "Participants played the Dog-Cat-Mouse puzzle (Paz, Goldin, Diuk & Sigman, 2014), "
            "dragging three characters over five bridges between four houses until each was home.",
            "The houses were dealt to the characters anew in each trial."
            if s.shuffle_houses
            else "Each character kept the same house throughout.",
            f"The study offered {_count(s.sessions, 'session')} of "
            + _count(s.session_minutes, "minute")
            + (", at most one a day." if s.one_session_a_day and s.sessions > 1 else "."),
            "A trial's start state was drawn uniformly from those at its start distance, "
            "the minimum number of moves to the goal.",
            *(f"In phase {phase}, {phases[phase]}." for phase in played),
            f"The minimum was shown in {where}{shown[-1]}."
            if shown
            else "The minimum was never shown.",
            "A trial counts as optimal if it was solved in the minimum, whatever the phase.",
        ]
    )


def _count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def _streak(wins: int) -> str:
    return _count(wins, "win") + (" in a row" if wins > 1 else "")
