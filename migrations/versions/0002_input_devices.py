"""Record how each move was made. A study that is under way gets no new lessons or sounds."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("moves", sa.Column("input", sa.Text(), nullable=True))
    connection = op.get_bind()
    found = connection.execute(sa.text("SELECT id, settings FROM studies WHERE task = 'dcm'"))
    for study_id, settings in found.all():
        kept = json.dumps(json.loads(settings) | {"practice": False, "sound": False})
        change = sa.text("UPDATE studies SET settings = :kept WHERE id = :id")
        connection.execute(change, {"kept": kept, "id": study_id})
