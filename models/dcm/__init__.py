"""Dog-Cat-Mouse (Paz, Goldin, Diuk & Sigman 2014)."""

from forethought.models.contract import Task
from forethought.models.dcm import text
from forethought.models.dcm.game import DcmGame
from forethought.models.dcm.settings import DcmSettings
from forethought.models.model import Family


def _family() -> Family:
    from forethought.models.dcm.planners import FAMILY

    return FAMILY


TASK = Task("dcm", 1, text.title, DcmSettings, DcmGame, _family)
