import pandas as pd


def test_recovery_finds_the_parameters_and_models_that_made_the_data(sqlite_lab, tmp_path):
    sqlite_lab.run("recover", "knight", "--out", tmp_path, "--participants", 5, "--trials", 80)
    confusion = pd.read_csv(tmp_path / "confusion.csv", index_col=0)
    correlations = pd.read_csv(tmp_path / "correlations.csv").query(
        "model == 'bayes-bfs-persistence'"
    )

    assert list(confusion.index) == list(confusion.columns)
    assert confusion.to_numpy().diagonal().min() >= 0.8
    assert list(correlations.parameter) == ["beta", "eta", "omega"]
    assert correlations.r.min() > 0.8
    for name in ("parameters", "confusion"):
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert "Simulated" in (tmp_path / f"{name}.svg").read_text()


def test_a_pilots_fits_are_what_gets_simulated(sqlite_lab, tmp_path):
    pilot = tmp_path / "pilot.csv"
    pilot.write_text("Model;Beta;Gamma;Eta;nr\nh2-greedy;7,5;0,4;;0,3\nh2-greedy;;;;\n")
    options = ["--out", tmp_path, "--participants", 2, "--trials", 30, "--like", pilot]
    sqlite_lab.run("recover", "dcm", *options, "--model", "h2-greedy", "--model", "random")

    assert pd.read_csv(tmp_path / "parameters.csv").true.tolist() == [7.5, 0.4, 0.3] * 2
    assert pd.read_csv(tmp_path / "confusion.csv").to_numpy().tolist() == [["h2-greedy", 1, 0]]
    assert "no fitted parameters" in sqlite_lab.run("recover", "knight", *options, fails=True)
