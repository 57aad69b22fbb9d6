"""Forethought: planning experiments, from the first move to the fitted model."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forethought.python_api import compare, fit, load, predict, simulate

__all__ = ["compare", "fit", "load", "predict", "simulate"]


def __getattr__(name: str) -> Any:
    """The science stack loads at first use, so that the command and the server start without it."""
    if name not in __all__:
        raise AttributeError(f"module 'forethought' has no attribute {name!r}")
    from forethought import python_api

    return getattr(python_api, name)
