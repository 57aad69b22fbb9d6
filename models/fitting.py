"""Fits models to each participant, and compares them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from math import log
from time import perf_counter
from typing import Any

import pandas as pd

from forethought.models.dataset import Dataset
from forethought.models.errors import InputError
from forethought.models.model import Family, History, Model, TooFewMovesError, Values

FEWEST_MOVES = 10
FIRST_COLUMNS = ["participant", "model", "method", "n_moves", "loglik", "aic", "bic"]
# Starting worker processes costs about as much as this many seconds of fitting.
_WORKER_START_SECONDS = 3
_AT_BOUND = 1e-4  # of a parameter's range

Row = dict[str, Any]
# Wraps the participants' results, given their number, to show progress.
Progress = Callable[[Iterable[list[Row]], int], Iterable[list[Row]]]


def choose(
    family: Family, models: Sequence[str | Model], method: str | None
) -> list[tuple[Model, str]]:
    """The models with their methods. By default, all that have an exact likelihood."""
    chosen = {m.name: m for m in map(family.find, models)}.values()
    pairs = []
    for model in chosen or [m for m in family.models if "likelihood" in m.methods]:
        if not model.methods:
            raise InputError(f"{model.name} only plays: it cannot be fitted.")
        if method and method not in model.methods:
            ways = " or ".join(model.methods)
            raise InputError(f"{model.name} is fitted by the method {ways}, not by {method}.")
        pairs.append((model, method or model.methods[0]))
    return pairs


def fit(
    data: Dataset,
    models: Sequence[tuple[Model, str]],
    *,
    phases: Collection[int] = (),
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress = lambda results, _: results,
) -> pd.DataFrame:
    """A row for each participant and model. It depends on their moves and the seed alone."""
    histories = list(data.histories(phases))
    results = progress(_fit_each(histories, models, jobs, seed), len(histories))
    fits = pd.DataFrame([row for rows in results for row in rows])
    parameters = {p.name: None for model, _ in models for p in model.parameters}
    columns = [*FIRST_COLUMNS, *parameters]
    last = ["n_parameters", "at_bound", "note"]
    measures = sorted(set(fits.columns) - {*columns, *last})
    return fits.reindex(columns=[*columns, *measures, *last])


def _fit_each(
    histories: Sequence[tuple[str, History]],
    models: Sequence[tuple[Model, str]],
    jobs: int | None,
    seed: int,
) -> Iterator[list[Row]]:
    """The first fits run here: they compile the kernels once, and tell whether workers will pay."""
    for done, (name, history) in enumerate(histories, 1):
        began = perf_counter()
        yield _fit_participant(name, history, models, seed)
        seconds_left = (perf_counter() - began) * (len(histories) - done)
        if jobs != 1 and done > 1 and seconds_left > 2 * _WORKER_START_SECONDS:
            from joblib import Parallel, delayed

            yield from Parallel(jobs or -1, return_as="generator", max_nbytes=None)(
                delayed(_fit_participant)(*entry, models, seed) for entry in histories[done:]
            )
            return


def _fit_participant(
    name: str, history: History, models: Sequence[tuple[Model, str]], seed: int
) -> list[Row]:
    found: dict[tuple[int, str], Values] = {}

    def best(model: Model, method: str) -> Values:
        if (id(model), method) not in found:
            # The simpler models come first, so that a parameter that gains nothing stays fixed.
            candidates: list[Values] = [
                {**best(simpler, method), **fixed} for simpler, fixed in model.nested
            ]
            candidates.append(model.search(history, method, seed) if model.parameters else {})
            found[id(model), method] = max(
                candidates, key=lambda v: model.score(history, method, v)
            )
        return found[id(model), method]

    rows = []
    for model, method in models:
        row: Row = {"participant": name, "model": model.name, "method": method}
        row |= {"n_moves": history.n_moves, "n_parameters": len(model.parameters)}
        try:
            if history.n_moves < FEWEST_MOVES:
                raise TooFewMovesError(f"needs {FEWEST_MOVES} moves, and has {history.n_moves}")
            values = _snapped(model, history, method, best(model, method))
            row |= _describe(model, history, method, values)
        except TooFewMovesError as lack:
            row["note"] = f"Too few moves: a fit {lack}."
        rows.append(row)
    return rows


def _bounds_reached(model: Model, values: Values) -> dict[str, float]:
    return {
        p.name: bound
        for p in model.parameters
        for bound in (p.low, p.high)
        if abs(values[p.name] - bound) <= _AT_BOUND * (p.high - p.low)
    }


def _snapped(model: Model, history: History, method: str, values: Values) -> Values:
    """A search only creeps up to a bound. Step onto it, unless the score drops there."""
    for name, bound in _bounds_reached(model, values).items():
        values = max(values, {**values, name: bound}, key=lambda v: model.score(history, method, v))
    return values


def _describe(model: Model, history: History, method: str, values: Values) -> Row:
    row: Row = {name: float(value) for name, value in values.items()}
    row["at_bound"] = " ".join(_bounds_reached(model, values)) or None
    if "likelihood" in model.methods:
        row["loglik"] = model.score(history, "likelihood", values)
    if method == "curve":
        return row | {"squared_error": -model.score(history, method, values)}
    k, deviance = len(model.parameters), -2 * row["loglik"]
    criteria = {"aic": deviance + 2 * k, "bic": deviance + k * log(history.n_moves)}
    return row | criteria | history.measures(row["loglik"])


def compare(fits: pd.DataFrame) -> pd.DataFrame:
    """A row for each model, best first, summed over the participants who have every fit."""
    tables = []
    for method, own in fits.groupby("method", sort=False):
        own = own[~own.participant.isin(own.participant[own.note.notna()])]
        if own.empty:
            continue
        sums = ["squared_error"] if method == "curve" else ["loglik", "aic", "bic"]
        by_model = own.groupby(["model", "method", "n_parameters"], sort=False)
        table = by_model[sums].sum().assign(participants=by_model.size())
        if method == "likelihood":
            table["delta_bic"] = table.bic - table.bic.min()
        if "share_explained" in own:
            table["median_share_explained"] = by_model.share_explained.median()
        table = table.reset_index().sort_values(sums[-1])
        table["best_for"] = table.model.map(winners(own, sums[-1]).value_counts()).fillna(0)
        tables.append(table.astype({"best_for": int}))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def winners(fits: pd.DataFrame, criterion: str = "bic") -> "pd.Series[str]":
    """Each participant's best model. Among equals, the one with the fewest parameters."""
    ranked = fits.dropna(subset=criterion).sort_values([criterion, "n_parameters"], kind="stable")
    return ranked.drop_duplicates("participant").set_index("participant").model
