"""Studies, their participants and their data."""

import tempfile
from math import ceil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from forethought.exports.dataset import export
from forethought.models.registry import TASKS
from forethought.store import participants
from forethought.studies import catalogue
from forethought.web import config, database

blueprint = Blueprint("dashboard", __name__)
_PAGE_SIZE = 100


@blueprint.before_request
def _require_sign_in() -> ResponseReturnValue | None:
    return None if current_user.is_authenticated else redirect(url_for("admin.signin.sign_in"))


@blueprint.get("", strict_slashes=False)
def studies() -> str:
    with database().read() as connection:
        rows = [(s, participants.totals(connection, s.id)) for s in catalogue.every(connection)]
    return render_template("admin/studies.html", rows=rows, tasks=TASKS)


@blueprint.get("/studies/<name>")
def study(name: str) -> str:
    with database().read() as connection:
        found = catalogue.get(connection, name)
        totals = participants.totals(connection, found.id)
        pages = max(1, ceil((totals.people + totals.bots) / _PAGE_SIZE))
        page = min(pages, max(1, request.args.get("page", 1, type=int)))
        rows = participants.page(connection, found.id, (page - 1) * _PAGE_SIZE, _PAGE_SIZE)
    return render_template(
        "admin/study.html", study=found, totals=totals, rows=rows, page=page, pages=pages
    )


@blueprint.get("/studies/<name>/export.zip")
def download(name: str) -> ResponseReturnValue:
    # The file has no name, so it is gone as soon as the response closes it.
    archive = tempfile.TemporaryFile(dir=config().folder)  # noqa: SIM115
    with tempfile.TemporaryDirectory(dir=config().folder) as scratch:
        export(database(), name, Path(scratch), bots="bots" in request.args)
        with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
            for path in sorted(Path(scratch).rglob("*.*")):
                zipped.write(path, path.relative_to(scratch))
    archive.seek(0)
    return send_file(archive, as_attachment=True, download_name=f"{name}.zip")
