"""Where the folders that ship with the package are."""

from pathlib import Path
from typing import Literal


def asset_folder(name: Literal["static", "templates", "migrations"]) -> Path:
    """An installed package holds these folders; in a checkout they stand beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
