"""The children of a study, and their classes."""

import re
import unicodedata
from collections.abc import Sequence

from pydantic import BaseModel, Field

from forethought.store import identities, participants
from forethought.store.database import Connection
from forethought.store.tables import Record
from forethought.studies.catalogue import Study
from forethought.tokens import new_card_code

MAX_CHILDREN = 2000
_NO_CONSENT = "The guardian's consent was withdrawn."
_LINE = r"^[^\x00-\x1f]{0,100}$"


class Child(BaseModel):
    name: str = Field(pattern=_LINE)
    class_name: str = Field(pattern=_LINE)
    school_id: str = Field(pattern=_LINE)
    consent: bool | None  # None where the roster did not say

    @property
    def lookup(self) -> str:
        return f"{self.name}|{_squeezed(self.class_name)}".casefold()

    def among(self, known: Sequence[Record]) -> Record | None:
        """Ids are often numbered anew in each class, so an id alone makes no match."""
        for old in known:
            if _as_typed(old.name) != _as_typed(self.name):
                continue
            has_ids = old.recruitment_id and self.school_id
            same_class = _squeezed(old.class_name) == _squeezed(self.class_name)
            if same_class and (not has_ids or old.recruitment_id == self.school_id):
                return old
        return None


def _as_typed(name: str) -> str:
    """A spreadsheet may curl an apostrophe, or split an accent off, between two uploads."""
    return re.sub("[\u2018\u2019]", "'", unicodedata.normalize("NFC", name)).casefold()


def _squeezed(class_name: str) -> str:
    """So that 1A, 1 a and 1-A are one class, and 1-1 and 11 are two."""
    return "-".join(re.findall(r"\d+|[^\W\d_]+", class_name.casefold()))


def add(connection: Connection, study: Study, children: Sequence[Child], *, vouched: bool) -> int:
    """Returns how many are new. A child who is listed again keeps their card and their data.

    `vouched` is the consent of new children for whom the roster does not say.
    """
    known = identities.children(connection, study.id)
    classes = {_squeezed(c.class_name): (c.class_number, c.class_name) for c in known}
    lookups, added = {old.lookup for old in known}, 0
    for child in children:
        new_class = 1 + max((number for number, _ in classes.values()), default=0), child.class_name
        number, label = classes.setdefault(_squeezed(child.class_name), new_class)
        if old := child.among(known):
            known.remove(old)  # a namesake with another id is another child
            _update(connection, old, child)
            continue
        lookup = child.lookup + (f"|{child.school_id}" if child.lookup in lookups else "")
        if lookup not in lookups:
            lookups.add(lookup)
            added += 1
            identities.add(
                connection,
                study_id=study.id,
                source="classroom",
                lookup=lookup,
                name=child.name,
                class_name=label,
                class_number=number,
                recruitment_id=child.school_id or None,
                card_code=new_card_code(),
                guardian_consent=vouched if child.consent is None else child.consent,
            )
    return added


def _update(connection: Connection, old: Record, child: Child) -> None:
    consent = old.guardian_consent if child.consent is None else child.consent
    school_id = child.school_id or old.recruitment_id
    identities.change(connection, old.id, guardian_consent=consent, recruitment_id=school_id)
    if (person := participants.get(connection, old.participant_id)) is None:
        return
    if not consent and not person.excluded:
        participants.change(connection, person.id, excluded=True, exclusion_reason=_NO_CONSENT)
    elif consent and person.exclusion_reason == _NO_CONSENT:
        participants.change(connection, person.id, excluded=False, exclusion_reason=None)
