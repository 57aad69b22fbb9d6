"""A live page that stores a row for each move, and checks nothing."""

from collections.abc import Iterator

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models

COLUMNS = ("trial", "move", "goal", "state_before", "action", "state_after", "time_ms")


class C(BaseConstants):
    NAME_IN_URL = "moves"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


class Move(ExtraModel):
    player = models.Link(Player)
    trial = models.IntegerField()
    move = models.IntegerField()
    goal = models.StringField()
    state_before = models.StringField()
    action = models.StringField()
    state_after = models.StringField()
    time_ms = models.FloatField()


def creating_session(subsession: Subsession) -> None:
    # oTree lists the group's members for every message, so groups of one are the quickest.
    subsession.set_group_matrix([[player] for player in subsession.get_players()])


class Play(Page):
    @staticmethod
    def live_method(player: Player, moves: list[dict]) -> dict[int, dict[str, int]]:
        for move in moves:
            Move.create(player=player, **move)
        return {player.id_in_group: {"stored": len(moves)}}


def custom_export(players: list[Player]) -> Iterator[list]:
    yield ["participant", *COLUMNS]
    codes = {player.id: player.participant.code for player in players}
    # One query for all rows, since a query for each player would scan the table each time.
    for move in Move.filter():
        yield [codes[move.player_id], *(getattr(move, name) for name in COLUMNS)]


page_sequence = [Play]
