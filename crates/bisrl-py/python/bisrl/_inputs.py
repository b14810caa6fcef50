"""Writes what users pass as a line of JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ._errors import LabelError

SideInput: TypeAlias = str | Sequence[str] | Mapping[str, Any]
"""Raw text, a list of tokens, or a side of a JSON record."""

PairInput: TypeAlias = str | Sequence[SideInput | None] | Mapping[str, Any]
"""`(source, target)`, a sentence alone, or an object as in a JSON Lines input."""


def _plain(value: Any) -> Any:
    """Turns what `json` does not know, such as NumPy's arrays and numbers, into what it does."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"cannot take {type(value).__name__}")


def _side(side: Any) -> Any:
    if isinstance(side, str):
        return {"text": side}
    if isinstance(side, Mapping):
        return side
    if isinstance(side, bytes) or not hasattr(side, "__len__"):
        raise TypeError(f"a side is a string, a list of tokens or a dict, not {side!r:.40}")
    return {"tokens": side}


def _record(pair: Any, languages: int) -> Any:
    if isinstance(pair, Mapping):
        return pair
    sides = [pair] if isinstance(pair, str) else list(pair)
    if len(sides) == 1 or len(sides) == 2 and sides[1] is None:
        return {"source": _side(sides[0])}
    if len(sides) != 2:
        raise TypeError(f"a pair has two sides, not {len(sides)}")
    if languages == 1:
        raise TypeError("two sides need two languages, as in langs='zh,en'")
    return {"source": _side(sides[0]), "target": _side(sides[1])}


def to_line(id: str, pair: PairInput, languages: int, **fields: Any) -> str:
    """The pair as JSON, with any further `fields`. Raises `LabelError` if it is misshapen."""
    try:
        return json.dumps({**_record(pair, languages), **fields}, default=_plain, allow_nan=False)
    except (TypeError, ValueError) as error:
        own = pair.get("id", id) if isinstance(pair, Mapping) else id
        raise LabelError(str(own), str(error)) from None
