"""A study's design, and its form as a TOML file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import tomli_w
from pydantic import BaseModel, ConfigDict, Field

from forethought.models.contract import Settings, Task
from forethought.models.errors import InputError
from forethought.models.registry import find_task
from forethought.studies.fields import allowed, field_schemas, validate

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$"
MAX_FILE_BYTES = 1_000_000


class Heading(BaseModel):
    """The settings at the top of a study file."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(
        pattern=NAME_PATTERN,
        description="The short name, used in links and commands.",
        json_schema_extra={"allowed": "up to 40 letters, digits, - or _, a letter or digit first"},
    )
    task: str = Field(description="The game, by the name of its preset.")
    title: str = Field(
        "",
        pattern=r"^[^\x00-\x1f]{0,200}$",
        description="The heading that participants see. Empty for the game's own.",
        json_schema_extra={"allowed": "one line of at most 200 characters"},
    )


@dataclass(frozen=True)
class Design:
    name: str
    task: Task
    title: str
    play: Settings

    def to_toml(self) -> str:
        heading = Heading(name=self.name, task=self.task.name, title=self.title)
        return f"{_commented(heading)}\n[play]\n\n{_commented(self.play)}"


def from_values(values: Mapping[str, Any]) -> Design:
    """A setting that is left out takes the value of the task's preset."""
    top = _lower_keys(values)
    play = top.pop("play", {})
    if not isinstance(play, Mapping):
        raise InputError("play must be a table: write [play] on a line above its settings.")
    task_name = top.get("task")
    if isinstance(task_name, str):
        for name in top.keys() & find_task(task_name.strip().lower()).settings.model_fields.keys():
            raise InputError(f"{name} belongs under a line that says [play].")
    heading = validate(Heading, top)
    task = find_task(heading.task.lower())
    return Design(heading.name, task, heading.title, validate(task.settings, _lower_keys(play)))


def from_toml(content: bytes) -> Design:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"A study file can be at most {MAX_FILE_BYTES:,} bytes long.")
    try:
        return from_values(tomllib.loads(content.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError("A study file must be UTF-8 text: save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The study file is not valid TOML: {error}.") from None


def _lower_keys(values: Mapping[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in values.items():
        if key.lower() in lowered:
            raise InputError(f"{key.lower()!r} is set twice, in different letter case.")
        lowered[key.lower()] = value
    return lowered


def _commented(settings: BaseModel) -> str:
    values = settings.model_dump()
    return "\n".join(
        f"# {schema['description']} ({allowed(schema)})\n{tomli_w.dumps({name: values[name]})}"
        for name, schema in field_schemas(type(settings)).items()
    )
