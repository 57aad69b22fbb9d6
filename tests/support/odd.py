"""Values that break things, and ways to put them into what was right."""

from copy import deepcopy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# The examples of a test share one installation, and each compares it with how it found it.
fuzzing = settings(max_examples=25, suppress_health_check=list(HealthCheck))

WORDS = ["", " ", "\x00", "a\x00b", "İ", "ß" * 40, "٣", "²", "%s", "{x}", "<b>", "'", "x" * 6000]
NUMBERS = [0, -1, 1, 2, 10**9, 2**31, 2**63, -(2**63) - 1, 10**400, 0.5, 1e11, 1e308, 5e-324]
DATES = ["0000-00-00", "0001-01-01", "9999-12-31", "2030-02-30", "2030-01-01T00:00:00Z"]
scalars = st.one_of(
    st.sampled_from([*WORDS, *DATES]),
    st.sampled_from([*NUMBERS, float("inf"), float("nan"), True, False]),
    st.text(max_size=8),
    st.integers(-5, 30),
)


def nested(leaves):
    return (
        leaves
        | st.lists(leaves, max_size=2)
        | st.dictionaries(st.text(max_size=3), leaves, max_size=2)
    )


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def changed(data, original, values):
    """A copy in which up to three things are replaced, dropped or swapped for another."""
    copy = deepcopy(original)
    for _ in range(data.draw(st.integers(1, 3))):
        if not (places := list(_places(copy))):
            break
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        how = data.draw(st.sampled_from(["replace"] * 4 + ["drop", "swap"]))
        if how == "drop":
            del holder[key]
        elif how == "swap":
            other, other_key = places[data.draw(st.integers(0, len(places) - 1))]
            holder[key] = deepcopy(other[other_key])
        else:
            holder[key] = data.draw(values)
    return copy


def damaged(data, content):
    """One time in four, a few bytes are overwritten."""
    if content and data.draw(st.integers(0, 3)) == 3:
        at, patch = data.draw(st.integers(0, len(content) - 1)), data.draw(st.binary(max_size=3))
        return content[:at] + patch + content[at + len(patch) :]
    return content
