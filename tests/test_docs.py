import re
import runpy
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_reference_is_what_the_code_says():
    script = runpy.run_path(ROOT / "scripts/write_reference.py")
    assert script["PAGE"].read_text() == script["reference"](), "run scripts/write_reference.py"


def run_commands(lab, page):
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if "serve" not in words and "--url" not in words:
            lab.run(*words[1:])


def test_the_guide_to_running_a_study_works(sqlite_lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short.toml").write_text(blocks("docs/studies.md", "toml")[0])
    run_commands(sqlite_lab, "docs/studies.md")
    assert (tmp_path / "pilot-data/dataset_description.json").exists()


def test_the_cookbook_and_the_guide_to_fitting_work(sqlite_lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("docs/cookbook.md", "python")), {})
    run_commands(sqlite_lab, "docs/fitting.md")
    assert (tmp_path / "recovery/confusion.png").exists()


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
