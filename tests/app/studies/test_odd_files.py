import io
from datetime import date, time

import tomli_w
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from forethought.cli import main
from forethought.studies.design import from_values
from forethought.tokens import new_pseudonym

from support import odd
from support.dump import dump

QUESTIONS = [{"name": "hand", "prompt": "Hand?", "kind": "choice", "choices": ["left", "right"]}]
DESIGNS = [
    from_values({"name": "study", "task": task, "questions": QUESTIONS}).values()
    for task in ("dcm", "knight")
]
# What a writer of TOML would not write.
RAW = [
    "9" * 5000,
    "0x" + "f" * 5000,
    '"\\ud800"',
    "[" * 400 + "]" * 400,
    "{a=" * 2000,
    "2030-02-30",
]
VALUES = odd.nested(odd.scalars | st.sampled_from([date.min, time.max, "RAW", "RAW", "RAW"]))


def test_a_study_file_makes_a_study_that_works_or_changes_nothing(lab, client, desk):
    @odd.fuzzing
    @given(st.data(), st.sampled_from(DESIGNS), st.sampled_from(RAW), st.booleans())
    def fuzz(data, design, raw, by_upload):
        text = tomli_w.dumps(odd.changed(data, design, VALUES)).replace('"RAW"', raw)
        text = text.replace('name = "study"', f'name = "{(name := new_pseudonym("s"))}"', 1)
        content, before = odd.damaged(data, text.encode()), dump(lab)
        if by_upload:
            reply = desk.post("/admin/upload", file=(io.BytesIO(content), "study.toml"), name="")
            assert reply.status_code in (303, 400)
            is_made = reply.status_code == 303
        else:
            command = ["study", "add", "-"]
            result = CliRunner().invoke(main, command, content, lab.environment, False)
            is_made = not result.exit_code
        if not is_made:
            assert dump(lab) == before
        elif name in str(dump(lab)["studies"]):
            for path in ("", "/design", "/design.toml", "/preview?phase=0"):
                assert desk.get(f"/admin/studies/{name}{path}").status_code == 200

    fuzz()
