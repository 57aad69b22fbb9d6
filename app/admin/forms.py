"""The study form, made from the same schemas as the study file, and read back into its values."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from werkzeug.datastructures import MultiDict

from forethought.studies.fields import field_schemas


class Input(NamedTuple):
    name: str
    widget: str
    schema: Mapping[str, Any]
    value: Any

    @property
    def label(self) -> str:
        return (
            str(self.schema["title"]).capitalize().replace("Sona", "SONA").replace(" url", " URL")
        )

    @property
    def help(self) -> str:
        return str(self.schema["description"]).replace("`", "")


def _widget(schema: Mapping[str, Any]) -> str:
    if "enum" in schema:
        return "select"
    if schema["type"] == "array":
        return "checkboxes" if "enum" in schema["items"] else "lines"
    plain = "markdown" if schema.get("multiline") else "text"
    return {"boolean": "checkbox", "integer": "number", "number": "number"}.get(
        schema["type"], plain
    )


def inputs(model: type[BaseModel], prefix: str, values: Mapping[str, Any]) -> dict[str, Input]:
    return {
        name: Input(f"{prefix}.{name}", _widget(schema), schema, values.get(name, ""))
        for name, schema in field_schemas(model).items()
    }


def read(model: type[BaseModel], prefix: str, form: MultiDict[str, str]) -> dict[str, Any]:
    """What was typed, not yet checked. An empty number is left out, and so takes its default."""
    values: dict[str, Any] = {}
    for name, (key, widget, schema, _) in inputs(model, prefix, {}).items():
        text = form.get(key, "").replace("\r\n", "\n")
        if widget == "checkbox":
            values[name] = key in form
        elif widget == "checkboxes":
            values[name] = [o for o in schema["items"]["enum"] if str(o) in form.getlist(key)]
        elif widget == "lines":
            values[name] = [line.strip() for line in text.splitlines() if line.strip()]
        elif text or widget != "number":
            values[name] = text
    return values
