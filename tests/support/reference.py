"""Values from an independent implementation."""

import json
from pathlib import Path

DCM, KNIGHT = (
    json.loads((Path(__file__).parents[1] / "data" / f"{task}-reference.json").read_text())
    for task in ("dcm", "knight")
)
