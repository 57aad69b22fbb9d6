"""Bonus lists for Prolific. Making a list counts its amounts as paid, so none is paid twice."""

import csv
import io
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from typing import Any

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from forethought.admin.access import log, signed_in_blueprint, study_for
from forethought.exports.cells import as_text
from forethought.play.services import is_usual_prolific_id
from forethought.store import bonuses
from forethought.store.database import Connection
from forethought.store.tables import Record
from forethought.studies.catalogue import Study
from forethought.web import database

blueprint = signed_in_blueprint("bonuses", "/studies/<name>/bonuses")


@blueprint.get("")
def page(name: str) -> str:
    with database().read() as connection:
        study = study_for(connection, name, "editor")
        owed, rows = _owed(connection, study), bonuses.listed(connection, study.id)
    lists = [_shown(list(group)) for _, group in groupby(rows, lambda row: row.list_number)]
    return render_template("admin/bonuses.html", owed=owed, lists=lists)


@blueprint.post("")
def make_list(name: str) -> ResponseReturnValue:
    with database().write() as connection:
        study = study_for(connection, name, "editor", lock=True)
        if owed := _owed(connection, study):
            number = 1 + max(
                (row.list_number for row in bonuses.listed(connection, study.id)), default=0
            )
            bonuses.add_list(connection, number, owed)
            log(connection, study, f"made bonus list {number}, of {sum(owed.values()) / 100:.2f}")
    return redirect(url_for(".page", name=name), 303)


def _owed(connection: Connection, study: Study) -> dict[int, int]:
    """Cents by participant. Prolific refuses an amount of zero."""
    rate, cap = (
        Decimal(str(x)) for x in (study.recruitment.bonus_rate, study.recruitment.bonus_cap)
    )
    owed = {
        row.id: int((min(cap, rate * row.score) * 100).to_integral_value(ROUND_HALF_UP)) - row.paid
        for row in bonuses.earners(connection, study.id)
    }
    return {participant: cents for participant, cents in owed.items() if cents > 0}


def _shown(rows: list[Record]) -> dict[str, Any]:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(
        (as_text(row.recruitment_id), f"{row.cents / 100:.2f}") for row in rows
    )
    return {
        "first": rows[0],
        "text": lines.getvalue().strip(),
        "cents": sum(row.cents for row in rows),
        "odd_ids": [r.recruitment_id for r in rows if not is_usual_prolific_id(r.recruitment_id)],
    }
