"""The long run of the faults in tests/support/faults.py. Fails if a move is lost or doubled.

Usage: python benchmarks/faults.py [--kills N]
Needs Linux and PostgreSQL. The figures are in docs/protocol.md.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import faults
from support.lab import Lab
from support.load import Audit
from support.postgres import Postgres


def run(database: str, kills: int) -> list[tuple[str, Audit]]:
    postgres = Postgres() if database == "PostgreSQL" else None
    outages = max(1, kills // 10)
    plan = [
        ("server killed", faults.kills, kills),
        ("request dropped, repeated, delayed or unanswered", faults.bad_network, kills * 20),
        ("database crashed", partial(faults.database_crashes, postgres=postgres), outages)
        if postgres
        else ("disk full", faults.full_disk, outages),
    ]
    rows = []
    try:
        for name, fault, times in plan:
            url = postgres.new_database() if postgres else None
            with tempfile.TemporaryDirectory() as folder, closing(Lab(Path(folder), url)) as lab:
                rows.append((f"{database} | {name} | {times:,}", fault(lab, times).audit()))
            click.echo(rows[-1], err=True)
    finally:
        if postgres:
            postgres.remove()
    return rows


@click.command(help=__doc__)
@click.option("--kills", default=100, type=click.IntRange(1), help="Other faults scale with it.")
def main(kills: int) -> None:
    with ProcessPoolExecutor(2) as pool:
        runs = pool.map(run, ("SQLite", "PostgreSQL"), (kills, kills))
        rows = [row for own_rows in runs for row in own_rows]
    click.echo("| database | fault | times | moves played | set aside | lost | doubled |")
    click.echo("| --- | --- |" + " ---: |" * 5)
    for heading, audit in rows:
        click.echo(f"| {heading} | {' | '.join(f'{number:,}' for number in audit)} |")
    sys.exit(any(audit.lost or audit.doubled for _, audit in rows))


if __name__ == "__main__":
    main()
