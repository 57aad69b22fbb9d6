"""The children of a study, and their classes."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from forethought.store import identities, participants
from forethought.store.database import Connection
from forethought.studies.catalogue import Study
from forethought.tokens import new_card_code

MAX_CHILDREN = 2000
_LINE = r"^[^\x00-\x1f]{0,100}$"


class Child(BaseModel):
    name: str = Field(pattern=_LINE)
    class_name: str = Field(pattern=_LINE)
    school_id: str = Field(pattern=_LINE)
    consent: bool | None  # None where the roster did not say

    @property
    def lookup(self) -> str:
        return (self.school_id or f"{self.name}|{_squeezed(self.class_name)}").casefold()


def _squeezed(class_name: str) -> str:
    """So that 1A, 1 a and 1-A are one class, and 1-1 and 11 are two."""
    return "-".join(re.findall(r"\d+|[^\W\d_]+", class_name.casefold()))


def add(connection: Connection, study: Study, children: Sequence[Child], *, vouched: bool) -> int:
    """Returns how many are new. A child who is listed again keeps their card and their data.

    `vouched` is the consent of new children for whom the roster does not say.
    """
    known = {child.lookup: child for child in identities.children(connection, study.id)}
    classes = {_squeezed(c.class_name): (c.class_number, c.class_name) for c in known.values()}
    added = 0
    for child in {child.lookup: child for child in children}.values():
        next_number = 1 + max((number for number, _ in classes.values()), default=0)
        number, label = classes.setdefault(
            _squeezed(child.class_name), (next_number, child.class_name)
        )
        columns = {"name": child.name, "class_name": label, "class_number": number}
        if (old := known.get(child.lookup)) is None:
            added += 1
            identities.add(
                connection,
                study_id=study.id,
                source="classroom",
                lookup=child.lookup,
                recruitment_id=child.school_id or None,
                card_code=new_card_code(),
                guardian_consent=vouched if child.consent is None else child.consent,
                **columns,
            )
            continue
        consent = old.guardian_consent if child.consent is None else child.consent
        identities.change(connection, old.id, guardian_consent=consent, **columns)
        if old.participant_id:
            lapse = {"excluded": True, "exclusion_reason": "The guardian's consent was withdrawn."}
            participants.change(
                connection, old.participant_id, class_number=number, **({} if consent else lapse)
            )
    return added
