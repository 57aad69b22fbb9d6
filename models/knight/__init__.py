"""Knight-frog (Velázquez-Vargas & Taylor 2023)."""

from typing import TYPE_CHECKING

from forethought.models.contract import Task
from forethought.models.knight import board, text
from forethought.models.knight.game import KnightGame
from forethought.models.knight.settings import KnightSettings
from forethought.models.model import Family

if TYPE_CHECKING:
    from forethought.models.analysis import Reporting
    from forethought.models.moves import MoveFormat


def _family() -> Family:
    from forethought.models.knight.learners import FAMILY

    return FAMILY


def _move_format() -> "MoveFormat":
    from forethought.models.knight.move_format import KnightFormat

    return KnightFormat()


def _reporting() -> "Reporting":
    from forethought.models.knight.analyses import REPORTING

    return REPORTING


TASK = Task(
    "knight",
    1,
    text.title,
    KnightSettings,
    KnightGame,
    _family,
    _move_format,
    _reporting,
    keys=board.KEYS,
    demo={"trials": 40, "first_block_trials": 20},
)
