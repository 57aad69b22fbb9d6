"""Knight-frog's part of the report."""

from forethought.models.analysis import Analysis, Reporting
from forethought.models.knight.analyses import design, models, outcomes, points, training

REPORTING = Reporting(
    analyses=(
        Analysis("points", "Points over trials", points.analyse),
        Analysis("outcomes", "Missed, suboptimal and optimal trials", outcomes.analyse),
        Analysis("models", "Which model explains the key presses", models.analyse),
        Analysis("training", "Learning the keys first, or planning first", training.analyse),
    ),
    describe=design.describe,
    has_papers_design=design.has_papers_design,
)
