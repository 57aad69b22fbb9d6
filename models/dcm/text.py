"""What a child is told."""

from forethought.models.contract import Briefing, Translate
from forethought.models.dcm.settings import DcmSettings


def title(_: Translate) -> str:
    return _("The tree houses")


def briefings(settings: DcmSettings, _: Translate) -> dict[int, Briefing]:
    basics = [
        _("The girl, the boy and the cat want to go home. Each house has its owner's colour."),
        _("Drag a friend over a bridge to the empty house."),
    ]
    fewest = _("To win, use as few moves as can be. Think before you move!")
    flag = _("Each win earns a star. Get {wins} in a row for a flag!")
    on_the_stairs = flag.format(wins=settings.wins_per_step)
    mixed = _("Easy and hard puzzles are mixed up.")
    by_phase = {
        1: (_("Take everyone home"), [on_the_stairs]),
        2: (_("Find the shortest way"), [fewest, on_the_stairs]),
        3: (_("Surprise puzzles"), [mixed, fewest, flag.format(wins=settings.wins_per_checkpoint)]),
        4: (_("You are the expert"), [mixed, fewest]),
    }
    shown = _("The footprints show how many moves the shortest way takes.")
    hidden = _("There are no footprints to tell you how many moves it takes.")
    return {
        phase: Briefing(
            heading,
            [
                *(basics if phase == settings.first_phase else []),
                *lines,
                shown if phase in settings.minimum_shown_in else hidden,
            ],
        )
        for phase, (heading, lines) in by_phase.items()
    }


def labels(_: Translate) -> dict[str, str]:
    return {
        "G": _("The girl"),
        "B": _("The boy"),
        "C": _("The cat"),
        "minimum": _("Shortest way, in moves: {count}"),
        "streak": _("Stars: {count} of {total}"),
        "steps": _("Flags: {count} of {total}"),
        "won": _("Everyone is home!"),
        "lost": _("No moves left. Try the next one!"),
    }
