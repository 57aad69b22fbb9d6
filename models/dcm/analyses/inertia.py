"""Whether a choice depends on how its state was reached (the paper's figure 5)."""

from math import nan

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from scipy import stats

from forethought.models.analysis import Evidence, Finding, NeedsMoreError, Published
from forethought.models.dataset import TRIAL
from forethought.models.dcm.analyses.drawing import BLUE, RED, page, panel
from forethought.models.dcm.analyses.inference import ALPHA, Row, corrected, filled, t_test
from forethought.models.dcm.analyses.observed import EDGES, distances_of, moves_of
from forethought.models.dcm.board import DISTANCE

MORE_TRIALS_THAN = 125
_WHEN = {"first": "As the first move", "passing": "In passing, after a right first move"}


def run(evidence: Evidence) -> Finding:
    moves = moves_of(evidence.data, evidence.data.moves)
    trials = moves[moves.move == 1]
    began_right = moves.groupby(TRIAL).right.transform("first")
    moves = moves.assign(first=moves.move == 1, passing=(moves.move > 1) & began_right)
    edges = EDGES[EDGES.distance.isin(distances_of(evidence.data, trials))]
    choices = edges.join(moves.groupby(["state", "to"])[list(_WHEN)].sum(), ["state", "to"])
    choices = choices.fillna(0).astype(dict.fromkeys(_WHEN, int))
    totals = choices.groupby("state", sort=False)[list(_WHEN)].sum()
    states = totals.index[(totals > 0).all(axis=1)].tolist()
    if not states:
        raise NeedsMoreError(
            "This needs a state that both began a trial and was passed through after a right "
            "first move, which takes trials at several start distances."
        )
    for when in _WHEN:
        choices[f"share_{when}"] = choices[when] / choices.state.map(totals[when])

    counts = moves.groupby(["state", "participant", "right"])[list(_WHEN)].sum()
    right = counts.mul(counts.index.get_level_values("right").to_numpy(), axis=0)
    shares = right.groupby(level=[0, 1]).sum() / counts.groupby(level=[0, 1]).sum()
    gain = shares["passing"] - shares["first"]
    about = {state: {"state": state, "distance": DISTANCE[state]} for state in states}
    pooled = corrected(
        (about[s] | _independence(choices[choices.state == s]) for s in states), "p_chi2", "p_g"
    )
    played = trials.groupby("participant").size()
    far = moves[moves.distance.between(4, 6) & (moves.participant.map(played) > MORE_TRIALS_THAN)]
    far_counts = far.groupby(["participant", "right"])[list(_WHEN)].sum()
    each_child = corrected(
        ({"participant": c, **_independence(own)} for c, own in far_counts.groupby("participant")),
        "p_chi2",
        "p_g",
    )
    reading = (
        "Each group of bars is a state, and each bar one of its moves. If choices depended on the "
        "state alone, the two rows would match; taller right bars below mean that children who "
        "start well keep going."
    )
    published = [Published("States in which the choices differ", _differing(pooled), "all")]
    if len(each_child):
        ours = _differing(each_child)
        published.append(Published("Children whose choices differ", ours, "64 of 64"))
    else:
        reading += (
            f" A child's own test needs more than {MORE_TRIALS_THAN} finished trials, "
            "and moves at distances 4 to 6."
        )
    return Finding(
        _draw(choices),
        reading,
        {"choices": choices},
        filled(
            states_pooled=pooled,
            states_by_child=corrected(about[s] | t_test(gain.loc[s]) for s in states),
            each_child=each_child,
        ),
        published,
    )


def _independence(choices: pd.DataFrame) -> Row:
    counts = choices[list(_WHEN)].to_numpy(int)
    counts = counts[counts.any(axis=1)]
    row: Row = dict(zip(_WHEN, counts.sum(axis=0), strict=True))
    row |= dict.fromkeys(("df", "least_expected", "chi2", "p_chi2", "g", "p_g"), nan)
    if len(counts) > 1 and counts.any(axis=0).all():
        for name, power in {"chi2": 1, "g": 0}.items():
            test = stats.chi2_contingency(counts, correction=False, lambda_=power)
            row |= {name: test.statistic, f"p_{name}": test.pvalue}
        row |= {"df": test.dof, "least_expected": test.expected_freq.min()}
    return row


def _differing(tests: pd.DataFrame) -> str:
    return f"{((tests.p_chi2_holm < ALPHA) & (tests.p_g_holm < ALPHA)).sum()} of {len(tests)}"


def _draw(choices: pd.DataFrame) -> Figure:
    figure = page(10, 5.4)
    grid = figure.add_gridspec(2)
    choices = choices.sort_values(["distance", "state", "right"], ascending=[True, True, False])
    # A gap after each state, and a wider one after each distance.
    gaps = choices.groupby(["distance", "state"]).ngroup() + 1.5 * choices.distance
    x = gaps + np.arange(len(choices))
    states, distances = (x.groupby(choices[by]).mean() for by in ("state", "distance"))
    looks: dict[bool, Row] = {
        True: {"fc": BLUE, "ec": BLUE},
        False: {"fc": "white", "ec": RED, "hatch": "/////"},
    }
    for row, (when, title) in enumerate(_WHEN.items()):
        axes = panel(figure, grid[row], title, ylabel="share of choices", ylim=(0, 1.02))
        for is_right, style in looks.items():
            own = choices.right == is_right
            axes.bar(x[own], choices[f"share_{when}"][own].fillna(0), 0.85, lw=0.6, **style)
        axes.set_xticks(states, states.index, family="monospace", size=7.5)
        axes.set_xlim(x.min() - 1.5, x.max() + 1.5)
    below = axes.secondary_xaxis(-0.13)
    below.set_ticks(distances, [f"distance {d}" for d in distances.index], size=9)
    below.tick_params(length=0)
    below.spines[:].set_visible(False)
    keys = [Patch(**looks[True], label="right move"), Patch(**looks[False], label="wrong move")]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure
