"""A square grid on which a frog jumps like a chess knight. Cells are named as in chess."""

from functools import cache
from string import ascii_lowercase

from forethought.models.graph import distances_from

KEYS = "ASDFHJKL"
CLICK = "click"
# (columns to the right, rows up), clockwise from the top.
JUMPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


@cache
def landings(size: int) -> dict[str, tuple[str, ...]]:
    """Where each jump lands from each cell. A jump off the grid stays where it is."""
    names = {(x, y): f"{ascii_lowercase[x]}{y + 1}" for x in range(size) for y in range(size)}
    return {
        cell: tuple(names.get((x + right, y + up), cell) for right, up in JUMPS)
        for (x, y), cell in names.items()
    }


@cache
def distances(size: int, origin: str) -> dict[str, int]:
    return distances_from(origin, landings(size).__getitem__)


def cells_at(size: int, origin: str, distance: int) -> list[str]:
    return sorted(cell for cell, d in distances(size, origin).items() if d == distance)
