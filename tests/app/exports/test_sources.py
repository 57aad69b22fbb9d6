import pytest

import forethought as ft
from forethought.jobs.files import zip_up


def test_a_zipped_download_reads_like_its_folder_unless_it_is_cut_off(sqlite_lab, tmp_path):
    sqlite_lab.add_study("dcm")
    sqlite_lab.run("simulate", "study", "--participants", 2, "--trials", 5)
    sqlite_lab.run("export", "study", "--bots", "--out", folder := tmp_path / "export")
    moves = ft.load(folder)
    zip_up(folder, download := tmp_path / "download.zip")
    assert ft.load(download).equals(moves)

    download.write_bytes(download.read_bytes()[:-100])
    with pytest.raises(ValueError, match="no whole download"):
        ft.load(download)
