from forethought.exports import sources
from forethought.store import participants


def test_the_class_comes_from_a_study_and_from_its_export_which_still_imports(sqlite_lab, tmp_path):
    study = sqlite_lab.add_study("knight")
    sqlite_lab.run("simulate", "study", "--participants", 2, "--trials", 2)
    with sqlite_lab.database.write() as connection:
        participants.change(
            connection, participants.bot_ids(connection, study.id)[0], class_number=4
        )
        stored = sources.from_study(connection, study, bots=True)
    sqlite_lab.run("export", "study", "--out", tmp_path / "out", "--bots")
    for data in (stored, sources.from_path(tmp_path / "out")):
        assert sorted(data.participants["class"].fillna("")) == ["", "4"]
    assert "Imported 2 participants" in sqlite_lab.run("import", "copy", tmp_path / "out")
