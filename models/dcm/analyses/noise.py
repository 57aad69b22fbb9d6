"""The curve error of `h2-noisy` around each child's fit of `h2` (the paper's figure 6B)."""

from contextlib import suppress

import pandas as pd
from matplotlib.axes import Axes

from forethought.models.dataset import Dataset
from forethought.models.dcm.analyses.drawing import say
from forethought.models.dcm.analyses.fitted import H2, PLANNERS
from forethought.models.dcm.history import Paths
from forethought.models.model import TooFewMovesError

_NOISY = PLANNERS["h2-noisy"]
_GRID = pd.MultiIndex.from_product(
    [(0, 0.02, 0.05, 0.15), (0.25, 0.5, 1, 2)], names=["sigma", "beta_factor"]
).to_frame(index=False)


def surface(data: Dataset, children: pd.DataFrame) -> pd.DataFrame:
    """The children's mean squared error. It is empty if none has played enough distances."""
    errors = []
    for name, history in data.histories():
        assert isinstance(history, Paths)
        if name in children.index:
            points = _GRID.assign(**{p: children[p][name] for p in H2.names})
            points["beta"] *= points.beta_factor
            with suppress(TooFewMovesError):
                score = _NOISY.chances.objective(history, "curve")
                errors.append(-score(points[_NOISY.names].to_numpy(float).T.copy()))
    by_child = pd.DataFrame(errors)
    return _GRID.assign(squared_error=by_child.mean(), children=by_child.count()).dropna()


def draw(axes: Axes, errors: pd.DataFrame) -> None:
    if errors.empty:
        return say(axes, f"Needs finished trials\nat {len(_NOISY.names)} start distances")
    cells = errors.pivot(index="sigma", columns="beta_factor", values="squared_error")
    most = errors.squared_error.max()
    axes.imshow(cells, "Blues", vmin=0, vmax=most, aspect="auto", origin="lower")
    axes.set(xlabel="beta, times the child's fitted beta", ylabel="sigma")
    axes.set_xticks(range(cells.shape[1]), [f"{factor:g}" for factor in cells.columns])
    axes.set_yticks(range(len(cells)), [f"{sigma:g}" for sigma in cells.index])
    for row, line in enumerate(cells.to_numpy()):
        for column, error in enumerate(line):
            colour = "white" if error > 0.6 * most else "black"
            axes.text(column, row, f"{error:.3f}", ha="center", va="center", size=7.5, c=colour)
    return None
