"""Long tables, a page at a time."""

from typing import NamedTuple, Self

from flask import request


class Page(NamedTuple):
    number: int
    size: int = 100

    @classmethod
    def requested(cls) -> Self:
        return cls(min(10**6, max(1, request.args.get("page", 1, type=int))))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size
