"""Reads JSON into the results' classes. Unknown fields are ignored, as a newer server has more."""

import re
from dataclasses import fields, is_dataclass
from datetime import datetime
from decimal import Decimal
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

from moraine.errors import MoraineError
from moraine.results import RowColumn, RowDiff

T = TypeVar("T")


def decode(kind: type[T], reply: Any) -> T:
    try:
        result: T = _convert(kind, reply)
    except (AttributeError, TypeError, ValueError) as cause:
        raise MoraineError(
            f"The answer is not what a Moraine server sends: {cause}", code="UNEXPECTED_ANSWER"
        ) from cause
    return result


def decode_row_diff(reply: dict[str, Any]) -> RowDiff:
    columns = decode(list[RowColumn], reply.get("columns"))
    for item in reply["items"]:
        for side in ("before", "after"):
            if side in item:
                cells = zip(columns, item[side], strict=True)
                item[side] = {column.name: _cell(column, value) for column, value in cells}
    return decode(RowDiff, reply)


def _cell(column: RowColumn, value: Any) -> Any:
    # These two travel as strings, since many readers of JSON would round them.
    if value is not None and column.type == "long":
        return int(value)
    if value is not None and column.type.startswith("decimal"):
        return Decimal(value)
    return value


def _convert(kind: Any, value: Any) -> Any:
    if get_origin(kind) is UnionType:
        return None if value is None else _convert(get_args(kind)[0], value)
    if get_origin(kind) is list:
        return [_convert(get_args(kind)[0], item) for item in value]
    if kind is datetime:
        return _time(value)
    if isinstance(kind, type) and is_dataclass(kind):
        given = ((field, value.get(_camel_case(field.name))) for field in fields(kind))
        return kind(**{f.name: _convert(f.type, item) for f, item in given if item is not None})
    return value


def _camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def _time(text: str) -> datetime:
    # Python 3.10 reads neither the Z nor nanoseconds.
    return datetime.fromisoformat(re.sub(r"(\.\d{6})\d+", r"\1", text).replace("Z", "+00:00"))
