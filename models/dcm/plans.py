"""Every plan of a horizon, as index arrays for the kernels. Mirror images share their rows."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from forethought.models.dcm.board import GOAL, relabel
from forethought.models.dcm.steps import OPTIONS, Context

Indices = NDArray[np.int64]
# The states of a trial, the start first.
Path = tuple[str, ...]
# The state before (or None), the state that a plan was made in, and the states that followed.
Segment = tuple[str | None, ...]
MOST_OPTIONS = 3


@cache
def _mirror(state: str | None) -> str | None:
    """The board is the same when flipped over its diagonal, with the girl and the cat swapped."""
    return state and relabel(state[0] + state[:0:-1], GOAL[0] + GOAL[:0:-1])


def _is_mirrored(context: Segment) -> bool:
    return str(context) > str(tuple(map(_mirror, context)))


@cache
def _canonical(segment: Segment) -> Segment:
    return tuple(map(_mirror, segment)) if _is_mirrored(segment[:2]) else segment


def segments_of(path: Path, horizon: int) -> Iterator[Segment]:
    """A trial's consecutive plans. The last is cut short if the trial stopped inside it."""
    states = (None, *path)
    for first in range(0, len(path) - 1, horizon):
        yield _canonical(states[first : first + horizon + 2])


class Plans:
    def __init__(self, horizon: int) -> None:
        contexts = [context for context in OPTIONS if not _is_mirrored(context)]
        # An option is a slot: MOST_OPTIONS for each context, and one more for "no step".
        self._slot = {
            (*context, to): MOST_OPTIONS * c + o
            for c, context in enumerate(contexts)
            for o, (to, _) in enumerate(OPTIONS[context])
        }
        self.slot_kinds = np.full(MOST_OPTIONS * len(contexts) + 1, -1)
        for (previous, state, to), slot in self._slot.items():
            self.slot_kinds[slot] = dict(OPTIONS[previous, str(state)])[to]

        # For each segment: its context's plans, and those of them that begin with it.
        self._ranges: dict[Segment, list[int]] = {}
        slots: list[list[int]] = []
        for context in contexts:
            plans, first = list(_plans_from(context, horizon)), len(slots)
            for index, plan in enumerate(plans, first):
                steps = [_canonical(plan[i : i + 3]) for i in range(len(plan) - 2)]
                slots.append([-1] * (horizon - len(steps)) + [self._slot[s] for s in steps])  # type: ignore[index]
                for length in range(2, len(plan) + 1):
                    whole = [first, first + len(plans), index, index]
                    self._ranges.setdefault(plan[:length], whole)[3] = index + 1
        self.slots: Indices = np.array(slots)
        self.end_kinds: Indices = self.slot_kinds[self.slots[:, -1]]
        spans = {(first, last) for first, last, _, _ in self._ranges.values()}
        pairs = {p for a, b in spans for p in combinations(sorted(set(self.end_kinds[a:b])), 2)}
        # The kinds of last step that are ever compared. The likelihood jumps where two swap places.
        self.rivals: Indices = np.array(sorted(pairs))

    def ranges(self, segments: Sequence[Segment]) -> Indices:
        return np.array([self._ranges[_canonical(s)] for s in segments], dtype=int).reshape(-1, 4)


def _plans_from(context: Context, steps_left: int) -> Iterator[Segment]:
    previous, state = context
    if state == GOAL or steps_left == 0:
        yield context
        return
    for to, _ in OPTIONS[context]:
        for rest in _plans_from((state, to), steps_left - 1):
            yield (previous, *rest)


plans_of = cache(Plans)
