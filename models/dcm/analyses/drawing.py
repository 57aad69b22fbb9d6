"""The look that the figures share."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from forethought.models.analysis import PALETTE

BLUE, RED = PALETTE[:2]
_MARKERS = "os^Dv<>PX"


def page(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def panel(figure: Figure, place: SubplotSpec, title: str, **options: Any) -> Axes:
    axes: Axes = figure.add_subplot(place, **options)
    axes.set_title(title, loc="left", size=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9)
    return axes


def look(index: int) -> dict[str, Any]:
    """A series has a marker of its own too, so that colour is never the only cue."""
    return {"color": PALETTE[index % len(PALETTE)], "marker": _MARKERS[index % len(_MARKERS)]}


def say(axes: Axes, text: str) -> None:
    """In the place of a panel that lacks its data."""
    axes.set_axis_off()
    axes.text(0.5, 0.5, text, ha="center", va="center", size=9, transform=axes.transAxes)
