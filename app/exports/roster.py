"""Reads a school's list of children, under whatever headings it has."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from forethought.exports.limits import SMALL
from forethought.exports.reader import Wanted, read_table
from forethought.models.errors import InputError
from forethought.studies.roster import MAX_CHILDREN, Child

_OF = "(child|pupil|student|kid)?s?"
# Under such a heading, yes would mean no, or would be about something else.
_NOT_CONSENT = "withdr|refus|without|not|photo|video|date"
_HEADINGS = {
    "name": f"{_OF}(full)?name|child|pupil|student|nombre(completo|yapellidos?)?|alumn[oa]",
    "first_name": f"{_OF}(first|given|fore)(name)?",
    "last_name": f"{_OF}((last|family)(name)?|surname)|apellidos?",
    "class": "(class|group|form|grade|homeroom)(name|room)?|clase|curso|grado|grupo",
    "section": "section|seccion|division",
    "consent": f"(?!no|sin|.*({_NOT_CONSENT})).*(consent|permis|autoriz).*",
    "id": f"{_OF}(id|idnumber)",
}
_YES = {"yes", "y", "true", "1", "x", "ok", "si", "s", "signed", "given", "✓", "✔", "✅"}
_NO = {"no", "n", "false", "0", "", "-", "none", "na", "n/a", "pending", "refused", "declined"}


def _plain(text: object) -> str:
    decomposed = unicodedata.normalize("NFKD", str(text).casefold())
    return "".join(letter for letter in decomposed if unicodedata.category(letter) != "Mn")


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


class _Roster(Wanted):
    def find(self, header: Iterable[object]) -> dict[int, str]:
        words = [re.sub(r"[\W_]", "", _plain(str(cell)[:500])) for cell in header]
        found = {
            place: name
            for place, word in enumerate(words)
            for name, pattern in _HEADINGS.items()
            if re.fullmatch(pattern, word)
        }
        if "name" not in found.values():
            return {i: "name" if name == "first_name" else name for i, name in found.items()}
        return {place: name for place, name in found.items() if name != "first_name"}


def read_roster(path: Path, class_name: str) -> tuple[list[Child], list[str]]:
    """The children, and a line for each row that was left out. `class_name` fills in for none."""
    optional = ["last_name", "class", "section", "consent", "id"]
    table = read_table(path, _Roster(["name"], optional, limits=SMALL))
    if len(table) > MAX_CHILDREN:
        raise InputError(f"A roster can have at most {MAX_CHILDREN:,} rows. Upload it in parts.")
    children: dict[str, Child] = {}
    skipped = []
    for number, cells in zip(table.index, table.to_dict("records"), strict=True):
        row = {name: _one_line(cell) for name, cell in cells.items()}
        name, last_name = row["name"], row.get("last_name", "")
        said = _plain(row.get("consent", "")).rstrip(".")
        group = f"{row.get('class', '')} {row.get('section', '')}".strip()
        child = Child(
            name=(name if last_name in name.split() else f"{name} {last_name}").strip()[:100],
            class_name=(group or _one_line(class_name))[:100],
            school_id=row.get("id", "")[:100],
            consent=said in _YES if said else None,
        )
        key = f"{child.lookup}|{child.school_id}"
        if not any(map(str.isalpha, child.name)) or re.match(r"total\b", _plain(child.name)):
            skipped.append(f"Row {number} has no name.")
        elif said not in _YES | _NO:
            skipped.append(f"Row {number}, {child.name}: write yes or no, not {row['consent']!r}.")
        elif key in children:
            skipped.append(
                f"Row {number}, {child.name}: listed twice. If these are two children, "
                "give them different names or ids."
            )
            if children[key].consent and not child.consent:
                children[key] = child  # in doubt, no consent
        else:
            children[key] = child
    if not children:
        raise InputError(" ".join(["The roster lists no child.", *skipped[:3]]))
    return list(children.values()), skipped
