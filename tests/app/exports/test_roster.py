import pytest

from forethought.exports.roster import read_roster
from forethought.models.errors import InputError


def read(tmp_path, content):
    (tmp_path / "roster").write_bytes(content.encode() if isinstance(content, str) else content)
    children, skipped = read_roster(tmp_path / "roster", "1A")
    return [(child.name, child.class_name, child.consent) for child in children], skipped


@pytest.mark.parametrize(
    "content",
    [
        "Year 1 list\n\nSurname;First name;Parental consent\nRuiz;José;Y\n;;;\nOz;Ben;n",
        "Alumno\tCurso\tAutorización\n José  Ruiz \t1A\tSí\nBen Oz\t\tNO".encode("cp1252"),
        "#,Pupil's name,Consent date,Consent given\n1,José Ruiz,2026-01-02,✓\n2,Ben Oz,,-",
    ],
    ids=range(3),
)
def test_a_messy_roster_reads_as_a_clean_one(tmp_path, content):
    assert read(tmp_path, content) == ([("José Ruiz", "1A", True), ("Ben Oz", "1A", False)], [])


def test_doubtful_rows_are_named_and_never_count_as_consent(tmp_path):
    children, skipped = read(tmp_path, "Name,Consent\nAna,yes\nana,no\nBen,maybe\n,yes\nTotal: 3")
    assert children == [("ana", "1A", False)]
    assert [line[:5] for line in skipped] == ["Row 3", "Row 4", "Row 5", "Row 6"]
    with pytest.raises(InputError, match="no column called name"):
        read(tmp_path, "Ana\nBen\n")


def test_only_a_heading_that_means_consent_counts_as_it(tmp_path):
    header = "Name,Grade,Section,Consent withdrawn,No consent,Photo permission"
    assert read(tmp_path, f"{header}\nAna,1,B,yes,x,yes")[0] == [("Ana", "1 B", None)]
    assert read(tmp_path, "Name,Consent given by guardian\nAna,no")[0] == [("Ana", "1A", False)]
