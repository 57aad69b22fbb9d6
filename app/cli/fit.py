"""`forethought fit`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from forethought.cli.shared import jobs_option, open_database, print_frame, with_progress

if TYPE_CHECKING:
    import pandas as pd

    from forethought.models.dataset import Dataset


@click.command()
@click.argument("source", metavar="STUDY|FILE")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--model", "models", multiple=True, help="Default: all that have an exact form.")
@click.option("--method", type=click.Choice(["likelihood", "curve"]), help="Default: likelihood.")
@click.option("--phase", "phases", type=int, multiple=True, help="Fit only these phases.")
@jobs_option
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Seeds the search.")
@click.option("--bots", is_flag=True, help="Include the bots.")
def fit(
    source: str,
    out: Path,
    models: tuple[str, ...],
    method: str | None,
    phases: tuple[int, ...],
    jobs: int | None,
    seed: int,
    bots: bool,
) -> None:
    """Fit models to each participant, write a CSV file, and print the comparison.

    FILE is a move table (CSV, XLSX or Parquet) or an exported folder.
    """
    from forethought.exports.results import write_csv
    from forethought.models import fitting

    if out.exists() and Path(source).exists() and out.samefile(source):
        raise click.UsageError("--out would overwrite the moves. Choose another file.")
    data = _read(source, bots)
    chosen = fitting.choose(data.task.family(), models, method)
    out.parent.mkdir(parents=True, exist_ok=True)
    fits = fitting.fit(data, chosen, phases=phases, jobs=jobs, seed=seed, progress=with_progress)
    write_csv(fits, out)
    print_frame(fitting.compare(fits))
    _remark_on(fits)
    click.echo(f"Wrote {len(fits):,} fits to {out}")


def _read(source: str, bots: bool) -> "Dataset":
    from forethought.config import Config
    from forethought.exports import sources
    from forethought.store import participants, studies
    from forethought.studies import catalogue

    data, path, n_bots = None, Path(source), 0
    # A study wins over a folder of the same name, which may be an old export of it.
    if catalogue.is_name(source) and (Config.from_environment().has_database or not path.exists()):
        with open_database() as database, database.read() as connection:
            if studies.find(connection, source) or not path.exists():
                study = catalogue.get(connection, source)
                data = sources.from_study(connection, study, bots=bots)
                n_bots = 0 if bots else participants.totals(connection, study.id).bots
    data, left_out = (data or sources.from_path(path)).for_analysis(bots=bots)
    if n_bots := n_bots + left_out.bots:
        click.echo(f"Bots left out: {n_bots:,}. Add --bots to include them.")
    if left_out.excluded:
        click.echo(f"Excluded participants left out: {left_out.excluded:,}.")
    if simulated := data.flag("is_bot").sum():
        click.echo(f"Simulated participants among those fitted: {simulated:,}.")
    return data


def _remark_on(fits: "pd.DataFrame") -> None:
    if count := fits.participant[fits.note.notna()].nunique():
        click.echo(f"Participants with too few moves to compare: {count:,} (see the column note).")
    if count := fits.at_bound.notna().sum():
        click.echo(f"Fits with a parameter at its bound: {count:,} (see the column at_bound).")
    if "share_explained" in fits and (fits.share_explained > 1).any():
        click.echo(
            "A share explained can pass 1: its ceiling ignores history, which the models use."
        )
