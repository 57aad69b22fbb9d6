"""Runs import-linter on the packages as they are installed: it cannot follow their mapping."""

import shutil
import sys
import tempfile
from pathlib import Path

from importlinter.cli import lint_imports

with tempfile.TemporaryDirectory() as folder:
    shutil.copytree("app", Path(folder, "forethought"))
    shutil.copytree("models", Path(folder, "forethought", "models"))
    sys.path.insert(0, folder)
    sys.exit(lint_imports(no_cache=True))
