"""The report on the dashboard, and trying a design with bots."""

from dataclasses import replace
from importlib.metadata import version
from io import BytesIO
from itertools import count
from typing import IO
from zipfile import ZipFile

from flask import abort, g, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from forethought.admin.access import log, signed_in_blueprint, study_for
from forethought.jobs import files
from forethought.store import accounts, jobs, participants, studies
from forethought.studies import catalogue
from forethought.web import config, database

blueprint = signed_in_blueprint("report", "/studies/<name>/report")
MOST_BOTS = 500


@blueprint.get("")
def page(name: str) -> str:
    with database().read() as connection:
        study = study_for(connection, name, "viewer")
        rows = jobs.of_study(connection, study.id, ["report"], identified_too=g.is_editor)
        kinds = {row.bots for row in rows}
        basis = {bots: participants.basis(connection, study.id, bots=bots) for bots in kinds}
        totals, has_worker = (
            participants.headcount(connection, study.id),
            jobs.has_worker(connection),
        )
    current = version("forethought")
    return render_template(
        "admin/report.html",
        reports=[(row, (row.basis, row.version) != (basis[row.bots], current)) for row in rows],
        totals=totals,
        most_bots=MOST_BOTS,
        has_worker=has_worker,
    )


@blueprint.post("")
def prepare(name: str) -> ResponseReturnValue:
    scores = request.files["scores"].read() if "scores" in request.files else b""
    with database().write() as connection:
        # A file of scores can hold names, which the report lists where they match nobody.
        study = study_for(connection, name, "editor" if scores else "viewer", lock=True)
        jobs.add(
            connection,
            current_user.name,
            study_id=study.id,
            kind="report",
            bots="bots" in request.form,
            identified=bool(scores),
            method="curve" if request.form.get("method") == "curve" else None,
            scores=scores or None,
        )
        log(connection, study, "asked for a report")
    return redirect(url_for(".page", name=name), 303)


@blueprint.post("/try")
def try_design(name: str) -> ResponseReturnValue:
    with database().write() as connection:
        study = study_for(connection, name, "editor")
        if not 1 <= (n_bots := request.form.get("bots", 0, type=int)) <= MOST_BOTS:
            abort(400, f"Try a design with 1 to {MOST_BOTS} bots.")
        names = (f"{study.name[:30]}-bots-{number}" for number in count(1))
        free = next(name for name in names if not studies.find(connection, name))
        copy = catalogue.create(connection, replace(study, name=free))
        studies.change(connection, copy.id, status="paused")
        accounts.set_role(connection, copy.id, current_user.account.id, "editor")
        log(connection, copy, f"copied the study from {study.name}, to try it with bots")
        choices = {"study_id": copy.id, "kind": "report", "bots": True, "n_bots": n_bots}
        jobs.add(connection, current_user.name, **choices)
    return redirect(url_for(".page", name=copy.name), 303)


@blueprint.get("/<job_id>/<file>")
def view(name: str, job_id: str, file: str) -> ResponseReturnValue:
    with _finished(name, job_id) as zipped, ZipFile(zipped) as archive:
        if file not in archive.namelist():
            abort(404)
        return send_file(BytesIO(archive.read(file)), download_name=file)


@blueprint.get("/<job_id>")
def download(name: str, job_id: str) -> ResponseReturnValue:
    zipped = _finished(name, job_id)
    return send_file(zipped, as_attachment=True, download_name=f"{g.study.name}-report.zip")


def _finished(name: str, job_id: str) -> IO[bytes]:
    with database().read() as connection:
        study = study_for(connection, name, "viewer")
        rows = jobs.of_study(connection, study.id, ["report"], identified_too=g.is_editor)
    job = next((row for row in rows if row.id == job_id and row.status == "done"), None)
    return (job and files.fetch(database(), config(), job)) or abort(404)
