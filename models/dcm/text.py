"""What a child is told."""

from forethought.models.contract import Briefing, Translate
from forethought.models.dcm.settings import DcmSettings


def title(_: Translate) -> str:
    return _("The tree houses")


def briefings(settings: DcmSettings, _: Translate) -> dict[int, Briefing]:
    basics = [
        _("The girl, the boy and the cat want to go home. Each house has its owner's picture."),
        _("Drag a friend over a bridge to the empty house. Or tap the friend, then the house."),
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

    def pictures(phase: int) -> list[list[str]]:
        everyone_home = ["piece-G", "piece-B", "piece-C", "arrow", "house-G", "house-B", "house-C"]
        few_steps = ["face-thinking", "step", "step", "arrow", "star" if phase < 4 else "trophy"]
        wins = settings.wins_per_checkpoint if phase == 3 else settings.wins_per_step
        ladder = [[*["star"] * wins, "arrow", "flag"]] if phase < 4 else []
        return [everyone_home if phase == 1 else few_steps, *ladder]

    return {
        phase: Briefing(
            heading,
            [
                *(basics if phase == settings.first_phase else []),
                *lines,
                shown if phase in settings.minimum_shown_in else hidden,
            ],
            pictures(phase),
        )
        for phase, (heading, lines) in by_phase.items()
    }


def labels(_: Translate) -> dict[str, str]:
    return {
        "G": _("The girl"),
        "B": _("The boy"),
        "C": _("The cat"),
        "house-G": _("the girl's house"),
        "house-B": _("the boy's house"),
        "house-C": _("the cat's house"),
        "house-_": _("the spare house"),
        "where": _("{who} is at {house}."),
        "watch": _("Watch"),
        "your_turn": _("Your turn"),
        "sound": _("Sound"),
        "minimum": _("Shortest way, in moves: {count}"),
        "streak": _("Stars: {count} of {total}"),
        "steps": _("Flags: {count} of {total}"),
        "won": _("Everyone is home!"),
        "lost": _("No moves left. Try the next one!"),
    }
