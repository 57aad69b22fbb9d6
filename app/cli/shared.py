"""What several commands need."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from math import isnan
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    import pandas as pd

    from forethought.store.database import Database

T = TypeVar("T")

jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), help="The most processes. Default: one for each core."
)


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


def with_progress(items: Iterable[T], total: int, description: str = "Fitting") -> Iterable[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        items, description, total, console=console, transient=True, disable=not console.is_terminal
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table, lines = Table(*headings, box=None, pad_edge=False), list(rows)
    for column, cell in zip(table.columns, lines[0], strict=True):
        column.justify = "left" if isinstance(cell, str) else "right"
    for line in lines:
        table.add_row(*map(_printed, line))
    Console(markup=False, highlight=False, width=200).print(table)


def print_frame(frame: "pd.DataFrame") -> None:
    if len(frame):
        print_table(list(frame.columns), frame.itertuples(index=False))
        click.echo()


def _printed(cell: object) -> str:
    if isinstance(cell, float):
        return "" if isnan(cell) else f"{cell:.3f}" if abs(cell) < 10 else f"{cell:.1f}"
    return "" if cell is None else str(cell)
