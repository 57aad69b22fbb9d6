"""Random draws that are hashes of their purpose, so that no library upgrade can change a trial."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")

# Seeds stay within the 15 digits that a spreadsheet keeps.
SEED_LIMIT = 2**48


@lru_cache(maxsize=256)  # the trials ahead ask for the same draw many times
def draw(*key: int | str) -> int:
    """A uniform 64-bit number that depends on the key alone."""
    return int.from_bytes(blake2b("/".join(map(str, key)).encode(), digest_size=8).digest())


def pick(options: Sequence[T], *key: int | str) -> T:
    return options[draw(*key) % len(options)]


def shuffled(options: Iterable[T], *key: int | str) -> list[T]:
    ranked = sorted(enumerate(options), key=lambda entry: draw(*key, entry[0]))
    return [option for _, option in ranked]
