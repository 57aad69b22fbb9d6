"""Statements on the path of a move. SQLAlchemy writes their SQL once, and the driver runs it.

Running one through SQLAlchemy costs several times as much as the database's own work.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.expression import ClauseElement

Values = Mapping[str, Any]
_DIALECTS = {
    "sqlite": sqlite.dialect(paramstyle="named"),
    "postgresql": postgresql.psycopg.dialect(),  # type: ignore[no-untyped-call]
}


def sql(query: ClauseElement, *only: str) -> dict[str, str]:
    """By dialect. Values then go to the driver as they are, so a time must be `spelt`."""
    return {name: str(query.compile(dialect=_DIALECTS[name])) for name in only or _DIALECTS}


def spelt(time: datetime) -> str:
    return time.isoformat(" ", "microseconds")


def first(connection: Connection, query: Mapping[str, str], values: Values) -> Any:
    with _cursor(connection) as cursor:
        return cursor.execute(query[connection.dialect.name], values).fetchone()


def run(connection: Connection, query: Mapping[str, str], rows: Sequence[Values]) -> None:
    if rows:
        with _cursor(connection) as cursor:
            if len(rows) == 1:  # psycopg's `executemany` sets up a pipeline
                cursor.execute(query[connection.dialect.name], rows[0])
            else:
                cursor.executemany(query[connection.dialect.name], rows)


@contextmanager
def _cursor(connection: Connection) -> Iterator[Any]:
    """It fails as any other query does."""
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        with closing(connection.connection.cursor()) as cursor:
            yield cursor
    except driver_error as error:
        if connection.dialect.is_disconnect(error, connection.connection, None):
            connection.invalidate()
        raise DBAPIError.instance(None, None, error, driver_error) from None
