"""What a task's part of the report must provide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from forethought.models.dataset import Dataset

# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


@dataclass(frozen=True)
class Evidence:
    data: Dataset  # without the excluded
    fits: pd.DataFrame  # every model with an exact form, by `method`
    method: str
    # Outside scores: `participant`, and a column of numbers for each score.
    scores: pd.DataFrame | None = None


class Published(NamedTuple):
    """A value of ours beside the paper's, shown if the study has the paper's design."""

    what: str
    ours: str
    paper: str


@dataclass(frozen=True)
class Finding:
    figure: Figure  # with constrained layout and no suptitle, which the report adds
    reading: str  # a sentence or two on how to read it
    numbers: dict[str, pd.DataFrame]  # what the figure shows, by file name
    tests: dict[str, pd.DataFrame] = field(default_factory=dict)
    published: Sequence[Published] = ()


class NeedsMoreError(Exception):
    """An analysis lacks its input. The message is a sentence that says what it needs."""


class Analysis(NamedTuple):
    name: str  # for its files
    title: str
    run: Callable[[Evidence], Finding]


class Reporting(NamedTuple):
    analyses: Sequence[Analysis]
    # Both take the task's settings.
    describe: Callable[[Any], str]  # the task's part of a methods paragraph
    has_papers_design: Callable[[Any], bool]
