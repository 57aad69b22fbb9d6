"""Migrations. A revision's id is the number that its file's name begins with."""

from sqlalchemy import Connection, column, func, inspect, select, table

from forethought.assets import asset_folder
from forethought.models.errors import InputError

version_table = table("alembic_version", column("version_num"))
_MIGRATION_LOCK = 0x666F7265


def stored_revision(connection: Connection) -> str | None:
    has_one = inspect(connection).has_table(version_table.name)
    return connection.scalar(select(version_table)) if has_one else None


def is_current(connection: Connection) -> bool:
    """Answered without Alembic, whose import would slow every command."""
    known = sorted(path.name[:4] for path in asset_folder("migrations").glob("versions/*.py"))
    if (stored := stored_revision(connection)) not in (None, *known):
        raise InputError(
            "This database was written by a newer Forethought. Upgrade Forethought to open it."
        )
    return stored == known[-1]


def wait_for_turn(connection: Connection) -> None:
    """Hosts that start together take turns, and the later ones find nothing to do."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(asset_folder("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)
