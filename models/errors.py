"""The one error that is meant for a user's eyes."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in what a user gave. Its message is one line that says what to mend."""


def suggest(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the name that was probably meant, or else all of them."""
    names = list(known)
    close = get_close_matches(typed.lower(), names, n=1, cutoff=0.75)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(names)}."
