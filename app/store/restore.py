"""Puts a backup in place of all that is stored."""

from pathlib import Path

from sqlalchemy import delete, select

from forethought.config import Config
from forethought.models.errors import InputError
from forethought.store import audit, backups, erasure, schema, snapshot
from forethought.store.database import Database
from forethought.store.tables import accounts, jobs, metadata, studies


def restore(
    database: Database, config: Config, path: Path, buried: set[str], *, replace: bool
) -> int:
    """Returns how many people in the backup were erased again."""
    # Among the backups, a working copy that a crash leaves behind expires like one of them.
    with snapshot.draft_for(backups.next_path(config)) as copy:
        snapshot.copy_file(path, copy, f"{path.name} cannot be read as a backup")
        with snapshot.opened(copy) as source, database.write() as target:
            if not schema.stored_revision(source) or not source.dialect.has_table(source, "moves"):
                raise InputError(f"{path.name} is no backup of Forethought.")
            if not schema.is_current(source):
                schema.upgrade(source)
            if any(target.scalar(select(table.c.id)) for table in (studies, accounts)):
                if not replace:
                    raise InputError(
                        "The database already holds studies or accounts. "
                        "Add --replace to put the backup in their place."
                    )
                backups.make(database.engine, config)
            # In the copy, so that erased people never reach the database again.
            erasure.add_tombstones(source, buried | erasure.all_tombstones(target))
            n_erased = erasure.erase_again(source)
            source.execute(delete(jobs))
            for study_id in source.scalars(select(studies.c.id)).all():
                audit.record(source, study_id, audit.COMMAND_LINE, "restored a backup")
            for table in reversed(metadata.sorted_tables):
                if table.name not in snapshot.LEFT_OUT:
                    target.execute(delete(table))
            snapshot.copy_rows(source, target, metadata.sorted_tables)
    return n_erased
