"""All that a database holds."""

from sqlalchemy import select

from forethought.store import job_tables  # noqa: F401
from forethought.store.tables import metadata


def dump(lab):
    with lab.database.read() as connection:
        return {
            name: sorted(map(repr, map(tuple, connection.execute(select(table)))))
            for name, table in metadata.tables.items()
        }
