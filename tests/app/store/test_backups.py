import shutil
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest

from forethought.jobs import worker
from forethought.jobs.erasure import held_until
from forethought.models.errors import InputError
from forethought.store import backups
from forethought.store.tables import identities, now

from support.dump import stored
from support.lab import Lab
from support.load import Load
from support.people import add_known_player


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_backup_restores_into_either_database_and_play_goes_on(
    lab, client, postgres, tmp_path, kind
):
    add_known_player(lab, client, lab.add_study("dcm"))
    file, before = tmp_path / "new" / "backup", stored(lab)
    with lab.database.write() as unfinished:
        unfinished.execute(identities.delete())
        lab.run("backup", "--out", file)
    assert (file.stat().st_mode & 0o777, list(file.parent.iterdir())) == (0o600, [file])

    new = Lab(tmp_path / "elsewhere", postgres.new_database() if kind == "postgresql" else None)
    new.run("restore", file)
    assert stored(new) == before
    new.run("simulate", "study", "--participants", 1, "--trials", 1)
    assert "--replace" in new.run("restore", file, fails=True)
    assert len(new.tables()["participants"]) == 2
    new.close()


def test_what_is_no_whole_backup_is_refused_and_changes_nothing(sqlite_lab, tmp_path):
    sqlite_lab.add_study("dcm")
    before, file = stored(sqlite_lab), tmp_path / "backup"
    sqlite_lab.run("backup", "--out", file)
    for content in (file.read_bytes()[:20_000], b"participant,trial\n" * 99, b""):
        file.write_bytes(content)
        assert "backup" in sqlite_lab.run("restore", file, "--replace", fails=True)
    live = sqlite_lab.config.path("forethought.sqlite")
    assert "database itself" in sqlite_lab.run("backup", "--out", live, fails=True)
    assert stored(sqlite_lab) == before


def test_a_backup_is_made_daily_and_expires_when_it_was_said_to(lab, monkeypatch):
    start = now().replace(microsecond=0)

    def backups_after(**time):
        monkeypatch.setattr(backups, "now", lambda: start + timedelta(**time))
        worker.tidy(lab.database, lab.config)
        return sorted((began - start).days for began in backups.existing(lab.config).values())

    assert held_until(lab.config) is None
    assert backups_after(hours=0) == backups_after(hours=23) == [0]
    assert backups_after(days=1) == [0, 1]
    assert held_until(lab.config) == start + timedelta(days=15)
    mine = lab.config.path("backups") / "mine.sqlite"
    mine.touch()
    backups.next_path(lab.config).with_suffix(".sqlite.part-cut-off").mkdir()
    assert backups_after(days=15, seconds=1) == [15]
    assert (len(list(mine.parent.iterdir())), mine.exists()) == (2, True)


def test_wrong_clocks_neither_stop_backups_nor_pile_them_up(sqlite_lab):
    folder = sqlite_lab.config.path("backups")
    folder.mkdir()
    for year in range(2100, 2130):
        (folder / f"{year}-01-01T000000Z.sqlite").touch()
    worker.tidy(sqlite_lab.database, sqlite_lab.config)
    assert now() - backups.latest(sqlite_lab.config) < timedelta(minutes=5)
    assert len(list(folder.iterdir())) == backups.MOST_KEPT


def test_a_backup_leaves_the_last_of_the_disk_to_play(lab, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000_000))
    with pytest.raises(InputError, match="MB free"):
        worker.tidy(lab.database, lab.config)
    assert backups.existing(lab.config) == {}


def test_what_a_restore_replaces_is_backed_up_first(lab, tmp_path):
    lab.run("backup", "--out", tmp_path / "empty")
    lab.add_study("dcm")
    before = stored(lab)
    lab.run("restore", tmp_path / "empty", "--replace")
    assert stored(lab) != before
    lab.run("restore", *backups.existing(lab.config))
    assert stored(lab) == before


def test_backups_taken_during_play_are_consistent(lab, tmp_path):
    with Load(lab, lab.serve().url) as load:
        for number in range(3):
            load.goes_on(5)
            lab.run("backup", "--out", tmp_path / f"backup{number}")
    totals = set()
    for number in range(3):
        with closing(Lab(tmp_path / f"restored{number}")) as restored:
            restored.run("restore", tmp_path / f"backup{number}")
            tables = restored.tables()
        for counted in ("participants", "trials"):
            assert sum(int(row["n_moves"]) for row in tables[counted]) == len(tables["moves"])
        totals.add(len(tables["moves"]))
    assert len(totals) > 1
