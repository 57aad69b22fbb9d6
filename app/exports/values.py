"""Numbers and flags out of a column of text, or a refusal that names the row."""

from typing import Any

import pandas as pd

from forethought.models.moves import each_distinct, refuse

_MISSING = ("", "na", "n/a", "nan", "null", "none", "#n/a")
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", *_MISSING), False),
}
# Such as 1,234: a thousand and more, or one and a bit?
_UNSURE = r"-?[1-9]\d{0,2},\d{3}"


def numbers(table: pd.DataFrame, name: str) -> "pd.Series[float]":
    """The column as a whole tells whether its commas are decimal or mark thousands."""
    codes, distinct = table[name].factorize(use_na_sentinel=False)  # most cells repeat
    text = pd.Series(distinct).str.replace("[ '\u00a0\u202f]", "", regex=True)
    with_comma = text[text.str.contains(",", regex=False)]
    if len(with_comma):
        if not with_comma.str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?").all():
            text = text.str.replace(r"\.(?=\d{3}(\D|$))", "", regex=True).str.replace(",", ".")
        elif with_comma.str.fullmatch(_UNSURE).all() and not text.str.contains(r"\.\d").any():
            refuse(
                table,
                text.str.fullmatch(_UNSURE).take(codes),
                lambda r: (
                    f"the comma in the {name} {r[name]!r} could be decimal or mark thousands. "
                    "Save the column without thousands marks, or with a decimal point"
                ),
            )
        else:
            text = text.str.replace(",", "")
    is_missing = text.str.lower().isin(_MISSING)
    is_number = text.str.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
    is_wrong = (~is_missing & ~is_number).take(codes)
    refuse(table, is_wrong, lambda r: f"the {name} {r[name]!r} is not a number")
    return text.mask(is_missing).astype(float).take(codes).set_axis(table.index)


def whole_numbers(table: pd.DataFrame, name: str, *, required: bool) -> "pd.Series[Any]":
    values = numbers(table, name)
    refuse(table, values.isna() & required, lambda _: f"the {name} is missing")
    is_wrong = (values % 1 > 0) | (values.abs() > 10**9)
    refuse(table, is_wrong, lambda r: f"the {name} {r[name]!r} is not a whole number up to 10^9")
    return values.astype(int if required else "Int64")


def flags(table: pd.DataFrame, name: str) -> "pd.Series[bool]":
    values = each_distinct(table[[name]], lambda text: _FLAGS.get(text.lower()))
    refuse(table, values.isna(), lambda r: f"{name} must be TRUE or FALSE, not {r[name]!r}")
    return values.astype(bool)
