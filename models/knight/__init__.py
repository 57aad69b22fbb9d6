"""Knight-frog (Velázquez-Vargas & Taylor 2023)."""

from forethought.models.contract import Task
from forethought.models.knight import text
from forethought.models.knight.game import KnightGame
from forethought.models.knight.settings import KnightSettings
from forethought.models.model import Family


def _family() -> Family:
    from forethought.models.knight.learners import FAMILY

    return FAMILY


TASK = Task("knight", 1, text.title, KnightSettings, KnightGame, _family)
