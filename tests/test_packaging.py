import re
import shutil
import subprocess
import sys
from pathlib import Path

import urllib3

ROOT = Path(__file__).parents[1]


def test_the_wheel_alone_serves_the_demo(sqlite_lab, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    ignored = shutil.ignore_patterns(".*", "node_modules", "build", "*.egg-info", "*-data")
    shutil.copytree(ROOT, source, ignore=ignored)
    install = [
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        source,
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "forethought"}

    sqlite_lab.environment["PYTHONPATH"] = str(site)
    (site / "forethought/static/proof.txt").write_text("from the wheel")
    server = sqlite_lab.serve("--demo", program=site / "bin/forethought")
    for study in ("dcm-demo", "knight-demo"):
        page = urllib3.request("GET", f"{server.url}/s/{study}/play").data.decode()
        assets = set(re.findall(r'"(/static/[^"#]+)', page))
        assert {urllib3.request("GET", server.url + path).status for path in assets} == {200}
        assert len(sqlite_lab.tables(study)["participants"]) == 3
    spanish = urllib3.request("GET", f"{server.url}/c", headers={"Accept-Language": "es"})
    assert "¿Quién va a jugar?" in spanish.data.decode()
    proof = re.search(r"/static/\w+/", page)[0] + "proof.txt"
    assert urllib3.request("GET", server.url + proof).data == b"from the wheel"
