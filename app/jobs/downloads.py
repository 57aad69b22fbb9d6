"""Exports for the dashboard, by the command's own code."""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from forethought.config import Config
from forethought.exports.dataset import export
from forethought.jobs.running import Attempt, folder_of
from forethought.store.tables import Record


def file_of(config: Config, job: Record) -> Path:
    return folder_of(config, job) / ("data.xlsx" if job.kind == "xlsx" else "data.zip")


def prepare(attempt: Attempt) -> dict[str, object]:
    job, folder = attempt.job, attempt.folder / "export"
    path = file_of(attempt.config, job)
    choices = {"bots": job.bots, "file_format": job.kind, "identified": job.identified}
    export(attempt.database, attempt.study.name, folder, who=job.who, **choices)
    if job.kind == "xlsx":
        next(folder.glob("data/*.xlsx")).replace(path)
    else:
        zip_up(folder, path)
    shutil.rmtree(folder)
    return {"n_bytes": path.stat().st_size}


def zip_up(folder: Path, path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(folder.rglob("*.*")):
            archive.write(file, file.relative_to(folder))
