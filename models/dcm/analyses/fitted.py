"""The fitted planners, and their exact chances on the trials that their children met."""

import numpy as np
import pandas as pd

from forethought.models.analysis import Evidence, NeedsMoreError
from forethought.models.dcm.analyses.observed import EDGES
from forethought.models.dcm.history import SHORTEST_PATHS, Paths
from forethought.models.dcm.planner import Planner
from forethought.models.dcm.planners import FAMILY, FULL
from forethought.models.dcm.plans import Path
from forethought.models.dcm.steps import Array

PLANNERS = {model.name: model for model in FAMILY.models if isinstance(model, Planner)}
H2 = FULL[2]


def fits_of(evidence: Evidence) -> pd.DataFrame:
    """The fits that are not empty, of the participants under analysis."""
    fits = evidence.fits
    if fits.empty:
        return fits.reindex(columns=["participant", "model"])
    fits = fits.astype({"participant": str})
    is_wanted = fits.participant.isin(evidence.data.participants.participant.astype(str))
    return fits[is_wanted & (fits.method == evidence.method) & fits.note.isna()]


def values_of(evidence: Evidence) -> dict[str, pd.DataFrame]:
    """For each model that has a fit: its parameters, with a row for each child."""
    by_model = dict(iter(fits_of(evidence).set_index("participant").groupby("model")))
    return {
        name: by_model[name][planner.names].astype(float)
        for name, planner in PLANNERS.items()
        if name in by_model
    }


def h2_children(evidence: Evidence, trials: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """Each child's parameters of the paper's winning model, and their `share_optimal`."""
    values = values_of(evidence).get(H2.name, pd.DataFrame())
    shares = trials.groupby("participant").optimal.mean().rename("share_optimal")
    children = values.join(shares, how="inner").rename_axis("participant")
    if len(children) < fewest:
        raise NeedsMoreError(
            f"This needs {fewest} children with finished trials and a fit of h2, "
            f"and has {len(children)}."
        )
    return children


def with_chances(trials: pd.DataFrame, model: str, values: pd.DataFrame) -> pd.DataFrame:
    """The fitted children's trials, with their model's `p_optimal` and `p_right` first move."""
    own = trials[trials.participant.isin(values.index)]
    child, columns = values.index.get_indexer(pd.Index(own.participant)), {}
    right = EDGES[EDGES.right]
    first_moves: list[Path] = list(zip(right.state, right.to, strict=True))
    for name, paths in {"p_optimal": SHORTEST_PATHS, "p_right": first_moves}.items():
        chances = pd.DataFrame(path_chances(model, values, paths), [path[0] for path in paths])
        by_start = chances.groupby(level=0).sum().clip(upper=1)
        columns[name] = by_start.to_numpy()[by_start.index.get_indexer(pd.Index(own.state)), child]
    return own.assign(**columns)


def path_chances(model: str, values: pd.DataFrame, paths: list[Path]) -> Array:
    """The chance that a trial begins along each path (rows), for each child (columns)."""
    planner = PLANNERS[model]
    points = np.ascontiguousarray(values[planner.names].to_numpy(float).T)
    likelihoods = (planner.chances.objective(Paths([p], [True]), "likelihood") for p in paths)
    return np.exp([loglik(points) for loglik in likelihoods])
