"""Whether the parameters of `h2` predict scores from outside the game."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats
from statsmodels.regression.linear_model import OLS

from forethought.models.analysis import Evidence, Finding, NeedsMoreError
from forethought.models.dcm.analyses.drawing import look, page, panel, say
from forethought.models.dcm.analyses.fitted import H2, h2_children
from forethought.models.dcm.analyses.inference import Row, beside, filled, t_test, varies
from forethought.models.dcm.analyses.observed import trials_of

_ALONE, _ADJUSTED = "parameters alone", "with share optimal"
_DESIGNS = {_ALONE: H2.names, _ADJUSTED: [*H2.names, "share_optimal"]}
_PAPERS_P = {
    _ALONE: {"beta": "0.03", "gamma": "0.03", "eta": "0.31", "nr": "0.1"},
    _ADJUSTED: {"beta": "0.03", "gamma": "0.11"},
}
# The larger regression needs one child for each predictor, the intercept and the error.
FEWEST = len(_DESIGNS[_ADJUSTED]) + 2


def run(evidence: Evidence) -> Finding:
    if evidence.scores is None:
        raise NeedsMoreError("This needs outside scores: a table with a row for each participant.")
    children = h2_children(evidence, trials_of(evidence.data), FEWEST)
    scores = evidence.scores.astype({"participant": str}).groupby("participant").mean()
    scores = scores.astype(float).reindex(children.index)
    overall = pd.DataFrame(_regressions(children, scores))
    if overall.empty:
        raise NeedsMoreError(
            f"This needs {FEWEST} fitted children with the same outside score, "
            "who differ in that score and in their parameters."
        )
    people = evidence.data.participants.astype({"participant": str}).set_index("participant")
    classes = people.reindex(index=children.index, columns=["class"])["class"]
    by_class = pd.DataFrame(
        [
            {"class": name, **row}
            for name, own in children.groupby(classes)
            for row in _regressions(own, scores)
        ]
    )
    reading = (
        "Each point is a standardised coefficient with its 95% interval. A parameter whose "
        "interval misses 0 predicts the outside score; on the right, it does so beyond what "
        "performance in this game predicts."
    )
    across = pd.DataFrame()
    if len(by_class) and by_class["class"].nunique() > 1:
        across = _across(by_class)
        reading += " Black is the paper's test, over a regression for each class and score."
    elif classes.notna().any():
        reading += f" The paper's test needs two classes of {FEWEST} children with scores."
    main, published = across if len(across) else overall, []
    for row in main.to_dict("records"):
        if paper := _PAPERS_P[row["design"]].get(row["predictor"]):
            what = f"p of {row['predictor']} for {row.get('score', 'all scores')}, {row['design']}"
            published += beside(what, row["p"], ".2g", f"{paper} (Tower of London)")
    table = children.join(scores.add_prefix("score_")).join(classes).reset_index()
    return Finding(
        _draw(overall, across),
        reading,
        {"children": table},
        filled(by_score=overall, by_class=by_class, across_classes=across),
        published,
    )


def _regressions(children: pd.DataFrame, scores: pd.DataFrame) -> list[Row]:
    rows = []
    for score, (design, predictors) in product(scores.columns, _DESIGNS.items()):
        y = scores[score].reindex(children.index)
        y = y[np.isfinite(y)]
        x = children.loc[y.index, predictors]
        x = x[[name for name in predictors if varies(x[name])]]
        if len(y) < FEWEST or x.empty or not varies(y):
            continue
        standard = ((x - x.mean()) / x.std()).assign(intercept=1.0)
        if np.linalg.matrix_rank(standard.to_numpy()) < standard.shape[1]:
            continue
        fit = OLS((y - y.mean()) / y.std(), standard).fit()
        low, high = fit.conf_int().T.to_numpy()
        columns = {"coefficient": fit.params, "low": low, "high": high, "t": fit.tvalues}
        table = pd.DataFrame(columns | {"df": fit.df_resid, "p": fit.pvalues}).drop("intercept")
        about = {"score": score, "design": design, "n": len(y)}
        rows += [about | {"predictor": name, **dict(row)} for name, row in table.iterrows()]
    return rows


def _across(by_class: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (design, predictor), own in by_class.groupby(["design", "predictor"], sort=False):
        test = t_test(own.coefficient)
        mean, se = test.pop("mean"), np.asarray(own.coefficient.sem(), dtype=float)
        half = stats.t.ppf(0.975, test["df"]) * se
        about = {"design": design, "predictor": predictor, "coefficient": mean}
        rows.append(about | {"low": mean - half, "high": mean + half} | test)
    return pd.DataFrame(rows)


def _draw(overall: pd.DataFrame, across: pd.DataFrame) -> Figure:
    # Black, the last of the palette, is kept for the classes.
    series = [
        (str(score), own, look(index) | {"color": look(index % 6)["color"]})
        for index, (score, own) in enumerate(overall.groupby("score", sort=False))
    ]
    if len(across):
        series.append(("across classes and scores", across, {"color": "black", "marker": "*"}))
    names = _DESIGNS[_ADJUSTED]
    figure = page(8.5, 3.2 + 0.45 * len(series))
    grid = figure.add_gridspec(1, 2)
    keys: dict[str, Any] = {}
    reach = 1.1 * max(own[["low", "high"]].abs().max().max() for _, own, _ in series)
    for column, design in enumerate(_DESIGNS):
        axes = panel(figure, grid[column], design.capitalize(), xlabel="standardised coefficient")
        if design not in set(overall.design):
            say(axes, "The predictors are collinear")
            continue
        axes.set(xlim=(-reach, reach), ylim=(len(names) - 0.5, -0.5))
        axes.set_yticks(range(len(names)), [name.replace("_", " ") for name in names])
        axes.axvline(0, color="0.75", linewidth=1)
        axes.label_outer()
        for index, (label, table, style) in enumerate(series):
            own = table[table.design == design]
            y = np.array([names.index(name) for name in own.predictor])
            y = y + 0.7 * ((index + 0.5) / len(series) - 0.5)
            half = (own.high - own.low).to_numpy() / 2
            keys[label] = axes.errorbar(own.coefficient.to_numpy(), y, xerr=half, ls="", **style)
    # A score's name is the researcher's text, and never mathematics.
    labels = [label.replace("$", r"\$") for label in keys]
    figure.legend(keys.values(), labels, loc="outside lower center", ncols=3, frameon=False)
    return figure
