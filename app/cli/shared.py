"""What several commands need."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from forethought.store.database import Database

T = TypeVar("T")


@contextmanager
def open_database() -> Iterator["Database"]:
    from forethought.config import Config
    from forethought.store.database import Database, Failure

    try:
        with closing(Database(Config.from_environment())) as database:
            yield database
    except Failure as error:
        reason = str(error.orig).splitlines()[0]
        raise click.ClickException(f"The database failed: {reason}") from None


def with_progress(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        items, description, total, console=console, transient=True, disable=not console.is_terminal
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False, width=200).print(table)
