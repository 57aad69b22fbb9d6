"""Hosts that share a database must share their generated keys, or a sign-in would hold on one."""

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from forethought.config import KEY_FILES, Config
from forethought.store.database import Database
from forethought.store.tables import secrets


def share(database: Database, config: Config) -> None:
    """The first host's keys go into the database, and from there into every data folder."""
    if database.is_sqlite:
        return
    with database.write() as connection:
        own = [{"name": name, "value": config.generated(name)} for name in KEY_FILES]
        connection.execute(insert(secrets).on_conflict_do_nothing(), own)
        for name, value in connection.execute(select(secrets)):
            if value != config.generated(name):
                config.path(name).write_text(value)
