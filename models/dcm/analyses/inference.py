"""Tests as rows of a table. One that the data cannot support is left empty."""

from collections.abc import Iterable
from math import nan
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from statsmodels.stats.multitest import multipletests

from forethought.models.analysis import Published

Row = dict[str, Any]
Side = Literal["two-sided", "less", "greater"]
ALPHA = 0.05


def varies(values: ArrayLike) -> bool:
    """By more than rounding does."""
    array = np.asarray(values, dtype=float)
    return array.size > 1 and bool(np.ptp(array) > 1e-9)


def t_test(differences: "pd.Series[Any]", side: Side = "two-sided") -> Row:
    """Whether the mean differs from 0."""
    known = differences.dropna().astype(float)
    row: Row = {"n": len(known), "mean": known.mean(), "t": nan, "df": nan, "p": nan}
    if varies(known):
        result = stats.ttest_1samp(known.to_numpy(), 0, alternative=side)
        row |= {"t": result.statistic, "df": result.df, "p": result.pvalue}
    return row


def regression(x: "pd.Series[Any]", y: "pd.Series[Any]") -> Row:
    row: Row = {"n": len(x), "r": nan, "slope": nan, "intercept": nan, "p": nan}
    if len(x) > 2 and varies(x) and varies(y):
        line = stats.linregress(x.to_numpy(float), y.to_numpy(float))
        row |= {"r": line.rvalue, "slope": line.slope, "intercept": line.intercept}
        row["p"] = line.pvalue
    return row


def corrected(rows: Iterable[Row], *columns: str, method: str = "holm") -> pd.DataFrame:
    """The rows as a table, with each column of p values corrected over the tests that ran."""
    table = pd.DataFrame(list(rows))
    for column in (columns or ("p",)) if len(table) else ():
        ran, name = table[column].notna(), f"{column}_{method}"
        table[name] = nan
        if ran.any():
            table.loc[ran, name] = multipletests(table.loc[ran, column], method=method)[1]
    return table


def filled(**tables: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {name: table for name, table in tables.items() if len(table)}


def beside(what: str, ours: float, form: str, paper: str) -> list[Published]:
    """Our value beside the paper's, if we have one."""
    if pd.isna(ours):
        return []
    return [Published(what, format(ours, form) if ours or form != ".2g" else "< 1e-300", paper)]
