"""What exercise sets, answers and lessons share as files: a format name, a version and checked fields."""

import json
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationError

from synsem.errors import InputError

VERSION = 1
MAX_FILE = 2 * 2**20  # bytes


def _one_line(text: str) -> str:
    if any(character in text for character in "\t\r\n"):
        raise ValueError("it cannot hold a tab or a line break")
    return text


Line = Annotated[str, StringConstraints(max_length=200), AfterValidator(_one_line)]
Word = Annotated[str, StringConstraints(min_length=1, max_length=500), AfterValidator(_one_line)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def checked(cls, fields: Any, file: str | None = None) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
            cause = first["msg"].removeprefix("Value error, ")
            raise InputError(f"{place}: {cause}" if place else cause, file) from None


class Document(Record):
    """A record that is a file of its own."""

    FORMAT: ClassVar[str]
    CALLED: ClassVar[str]

    def to_json(self) -> str:
        """One line for each field, and for each entry of a list of records, so that people can read it."""
        fields: dict[str, Any] = {"format": self.FORMAT, "version": VERSION} | self.model_dump(
            mode="json", exclude_none=True
        )
        lines = []
        for name, value in fields.items():
            is_long = isinstance(value, list) and value and isinstance(value[0], dict)
            text = "[\n  " + ",\n  ".join(map(_json, value)) + "\n ]" if is_long else _json(value)
            lines.append(f' "{name}": {text}')
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, data: bytes | str, file: str | None = None) -> Self:
        return cls.from_fields(read_json(data, file), file)

    @classmethod
    def from_fields(cls, fields: dict[str, Any], file: str | None = None) -> Self:
        fields = dict(fields)
        format, version = fields.pop("format", None), fields.pop("version", None)
        if format != cls.FORMAT:
            known = [other.CALLED for other in Document.__subclasses__() if format == other.FORMAT]
            raise InputError(f"this is {f'{known[0]}, ' if known else ''}not {cls.CALLED}", file)
        if not isinstance(version, int) or version < 1:
            raise InputError(f"it needs a version, such as {VERSION}", file)
        if version > VERSION:
            raise InputError(f"it is version {version}, from a newer synsem: upgrade to open it", file)
        return cls.checked(fields, file)


def read_json(data: bytes | str, file: str | None) -> dict[str, Any]:
    if len(data) > MAX_FILE:
        raise InputError(f"it is larger than the limit of {MAX_FILE // 2**20} MB", file)
    try:
        fields = json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not a JSON file, or it is damaged: {error.msg}", file, error.lineno
        ) from None
    except ValueError, RecursionError:
        raise InputError("this is not a JSON file, or it is damaged", file) from None
    return fields if isinstance(fields, dict) else {}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
