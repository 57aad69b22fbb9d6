"""Taking a place in a study."""

import json
import secrets

from forethought.models.draws import SEED_LIMIT, pick
from forethought.models.errors import InputError
from forethought.play.position import Position
from forethought.play.protocol import BotEntry
from forethought.store import participants
from forethought.store.database import Database
from forethought.store.tables import Record
from forethought.studies import catalogue
from forethought.tokens import new_pseudonym


def enrol_person(database: Database, study_name: str, key: str) -> Record:
    seed = secrets.randbelow(SEED_LIMIT)
    return _enrol(
        database, study_name, key, "link", seed, pseudonym=new_pseudonym("p"), is_bot=False
    )


def enrol_bot(database: Database, study_name: str, entry: BotEntry) -> Record:
    return _enrol(
        database,
        study_name,
        entry.key,
        "bot",
        entry.seed,
        pseudonym=new_pseudonym("bot"),
        is_bot=True,
        bot_model=entry.model,
        bot_parameters=json.dumps(entry.parameters),
    )


def _enrol(
    database: Database, study_name: str, key: str, source: str, seed: int, **columns: object
) -> Record:
    """Join the emptiest condition of this source. A key joins once, however often it is sent."""
    with database.write() as connection:
        # The lock makes people who start together see each other's conditions.
        study = catalogue.get(connection, study_name, lock=True)
        if known := participants.with_key(connection, key):
            if known.study_id != study.id:
                raise InputError("This personal link belongs to another study.")
            return known
        counts = participants.count_by_condition(connection, study.id, source)
        sizes = {name: counts.get(name, 0) for name in study.play.condition_names()}
        emptiest = [name for name, size in sizes.items() if size == min(sizes.values())]
        game = study.task.game(study.play, pick(emptiest, seed, "condition"), seed)
        return participants.add(
            connection,
            study_id=study.id,
            key=key,
            source=source,
            condition=game.condition,
            seed=seed,
            key_mapping=game.key_mapping,
            **Position(game.first_stage).columns(),
            **columns,
        )
