"""Writes a study as a Psych-DS data set, from one snapshot and in constant memory."""

import csv
import json
import re
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from forethought.exports.cells import spelt
from forethought.exports.columns import COLUMNS, TABLES
from forethought.models.errors import InputError
from forethought.store import dataset, participants
from forethought.store.database import Connection, Database
from forethought.studies import catalogue
from forethought.studies.catalogue import Study

DESCRIPTION_FILE = "dataset_description.json"
SETTINGS_FILE = "study.toml"


class Exported(NamedTuple):
    rows: dict[str, int]
    bots_left_out: int


def export(database: Database, study_name: str, folder: Path, *, bots: bool) -> Exported:
    with database.read() as connection:
        study = catalogue.get(connection, study_name)
        _refuse_another_data_set(folder, study)
        ids = dataset.participant_ids(connection, study.id, bots=bots)
        n_bots = participants.totals(connection, study.id).bots
        (folder / "data").mkdir(parents=True, exist_ok=True)
        # Files move into place only once all are whole, so a full disk spares an earlier export.
        with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
            draft = Path(scratch)
            rows = {
                table: _write_table(connection, table, ids, draft / _file_name(study, table))
                for table in TABLES
            }
            description = _description(study, n_bots if bots else 0)
            (draft / DESCRIPTION_FILE).write_text(json.dumps(description, indent=2), "utf-8")
            (draft / SETTINGS_FILE).write_text(study.to_toml(), "utf-8")
            for path in sorted(draft.iterdir()):
                is_table = path.suffix == ".csv"
                path.replace((folder / "data" if is_table else folder) / path.name)
    return Exported(rows, 0 if bots else n_bots)


def _file_name(study: Study, table: str) -> str:
    return f"study-{re.sub('[^A-Za-z0-9]', '', study.name)}_table-{table}_data.csv"


def _refuse_another_data_set(folder: Path, study: Study) -> None:
    earlier = folder / DESCRIPTION_FILE
    if earlier.exists():
        if f'"name": "{study.name}",'.encode() not in earlier.read_bytes()[:200]:
            raise InputError(f"{folder} holds another data set. Choose another folder.")
    elif (folder / SETTINGS_FILE).exists():
        raise InputError(
            f"The export would overwrite {folder / SETTINGS_FILE}. Choose a new folder."
        )


def _write_table(connection: Connection, table: str, ids: Sequence[int], path: Path) -> int:
    names, count = TABLES[table], 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(names)
        for rows in dataset.chunks(connection, table, names, ids):
            writer.writerows(spelt(names, rows))
            count += len(rows)
    return count


def _description(study: Study, n_bots: int) -> dict[str, Any]:
    simulated = f" {n_bots} of the participants are simulated (is_bot)." if n_bots else ""
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": study.name,
        "description": (
            f"Every move of the study {study.name}: task {study.task.name}, version "
            f"{study.task.version}. Its settings are in {SETTINGS_FILE}.{simulated}"
        ),
        "measurementTechnique": f"Forethought {version('forethought')}",
        "variableMeasured": [
            {
                "@type": "PropertyValue",
                "name": name,
                "description": column.description,
                "unitText": column.unit,
            }
            for name, column in COLUMNS.items()
        ],
    }
