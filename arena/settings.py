"""Checks typed settings, so that a mistake names its key and its fix."""

import reprlib
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar, get_args

import msgspec

from arena.errors import SettingError

S = TypeVar("S", bound=msgspec.Struct)


def whole(least: int, most: int) -> msgspec.Meta:
    return msgspec.Meta(ge=least, le=most, description=f"a whole number from {least:,} to {most:,}")


def number(least: float, most: float) -> msgspec.Meta:
    return msgspec.Meta(ge=least, le=most, description=f"a number from {least:,} to {most:,}")


@cache
def _types_of(kind: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def check_settings(kind: type[S], given: Mapping[str, Any]) -> S:
    """Build `kind`, each of whose fields is annotated with a description of what it takes."""
    types = _types_of(kind)
    values = {}
    for key, value in given.items():
        if key not in types:
            close = get_close_matches(key.lower(), types, n=1)
            fix = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(types)}"
            raise SettingError(key, f"unknown key; {fix}")
        try:
            values[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError:
            wanted = get_args(types[key])[1].description
            fix = "; remove the quotes" if _fits_unquoted(value, types[key]) else ""
            raise SettingError(key, f"must be {wanted}, not {reprlib.repr(value)}{fix}") from None
    return kind(**values)


def _fits_unquoted(value: object, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        return False
    return "'" in repr(value)
