"""`forethought export`"""

from pathlib import Path

import click

from forethought.cli.shared import open_database


@click.command()
@click.argument("study")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--format", "file_format", type=click.Choice(["csv"]), default="csv")
@click.option("--bots", is_flag=True, help="Include the bots.")
def export(study: str, out: Path, file_format: str, bots: bool) -> None:
    """Write a study's data to a folder, as a Psych-DS data set."""
    from rich.console import Console

    from forethought.exports import dataset

    with open_database() as database, Console(stderr=True).status("Exporting"):
        rows, bots_left_out = dataset.export(database, study, out, bots=bots)
    counts = ", ".join(f"{rows[table]:,} {table}" for table in ("participants", "trials", "moves"))
    click.echo(f"Wrote {counts} to {out}")
    if bots_left_out:
        click.echo(f"Bots left out: {bots_left_out:,}. Add --bots to include them.")
