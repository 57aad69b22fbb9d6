"""Migrations. A revision's id is the number that its file's name begins with."""

from sqlalchemy import Connection, column, inspect, select, table

from forethought.assets import asset_folder
from forethought.models.errors import InputError

version_table = table("alembic_version", column("version_num"))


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


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(asset_folder("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)
