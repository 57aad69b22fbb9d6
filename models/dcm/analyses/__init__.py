"""The analyses of Paz, Goldin, Diuk & Sigman (2014), and a comparison of the models."""

from forethought.models.analysis import Analysis, Reporting
from forethought.models.dcm.analyses import (
    comparison,
    design,
    distance,
    individuals,
    inertia,
    learning,
    parameters,
    states,
    transfer,
)

REPORTING = Reporting(
    (
        Analysis("learning", "Performance over trials", learning.run),
        Analysis("distance", "Performance by start distance", distance.run),
        Analysis("states", "Performance and first moves in each state", states.run),
        Analysis("inertia", "First moves against moves in passing", inertia.run),
        Analysis("models", "Comparison of the models", comparison.run),
        Analysis("individuals", "Each child against their fitted planner", individuals.run),
        Analysis("parameters", "Performance against the fitted parameters", parameters.run),
        Analysis("transfer", "Transfer to outside scores", transfer.run),
    ),
    design.describe,
    design.has_papers_design,
)
