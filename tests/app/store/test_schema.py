from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import update

from forethought.config import Config
from forethought.models.errors import InputError
from forethought.store.database import Database
from forethought.store.schema import version_table
from forethought.store.tables import metadata


def test_the_migrations_build_exactly_the_declared_tables(lab):
    with lab.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_version_is_refused(lab):
    with lab.database.write() as connection:
        connection.execute(update(version_table).values(version_num="9999"))
    with pytest.raises(InputError, match="newer Forethought"):
        Database(lab.config)


def test_sqlite_syncs_every_commit_to_disk(sqlite_lab):
    with sqlite_lab.database.read() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_secrets_are_private_and_the_same_for_all_who_ask_at_once(tmp_path):
    config = Config(tmp_path / "data")
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: config.secret_key, range(8)))) == 1
    assert config.path("secret-key").stat().st_mode & 0o777 == 0o600
    assert config.folder.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("url", ["nonsense", "mysql://host/db"])
def test_a_wrong_database_address_gets_one_line(sqlite_lab, url):
    sqlite_lab.environment["FORETHOUGHT_DATABASE_URL"] = url
    assert len(sqlite_lab.run("study", "list", fails=True).splitlines()) == 1
