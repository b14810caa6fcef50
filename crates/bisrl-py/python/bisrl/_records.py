"""The results. Indices count from 0, and `end` is exclusive."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeVar

from . import _native

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Argument:
    """The tokens `start:end` with their role in a frame."""

    role: str
    start: int
    end: int
    head: int
    text: str
    probability: float
    """The probability of this role for this span, from its own language alone."""
    projected: bool
    """Whether bi-directional projection recovered the span."""
    changed: bool
    """Whether this side alone would have given the span another role, or none."""
    changed_from: str | None
    """That other role."""
    meaning: str | None = None
    """What the role means in its roleset, such as `buyer`, where the model describes rolesets."""


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate, by its token, with its arguments from left to right."""

    predicate: int
    roleset: str
    arguments: tuple[Argument, ...]
    negated: bool = False
    kind: str = "verb"
    """`verb`, `adjective` or `noun`."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """One side of a pair. `text[start:end]` is a token, for each of the `offsets`."""

    lang: str
    text: str
    tokens: tuple[str, ...]
    offsets: tuple[tuple[int, int], ...]
    frames: tuple[Frame, ...]


@dataclass(frozen=True, slots=True)
class ArgumentLink:
    """Two corresponding arguments, by their places in their frames."""

    source: int
    target: int
    overlap: float
    """How well their words align, from 0 to 1."""
    consistent: bool
    """Whether their two roles go together."""
    similarity: float | None = None
    """How alike the two are in meaning, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class Link:
    """Two corresponding frames, by their places in their sentences."""

    source: int
    target: int
    optimal: bool
    """Whether the two frames were proved the best under their scores."""
    arguments: tuple[ArgumentLink, ...]
    similarity: float | None = None
    """How alike the two predicates are in meaning, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class Span:
    """The tokens `start:end` of one side."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely error in a translation."""

    kind: str
    """`swap`, `negation`, `number`, `name`, `omission`, `addition`, `mistranslation` or
    `unrelated`."""
    probability: float
    source: Span | None
    """`None` where the source has nothing, and likewise `target`."""
    target: Span | None
    message: str


def _build(kind: type[_T], data: dict[str, Any]) -> _T:
    """One of the classes above, from its JSON object. An older record lacks some fields."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    values = {name: data[name] for name in names if name in data}
    for name, value in values.items():
        if (kind, name) in _PARTS:
            values[name] = tuple(_build(_PARTS[kind, name], part) for part in value)
        elif isinstance(value, dict):
            values[name] = _build(Span, value)
        elif isinstance(value, list):
            values[name] = tuple(tuple(item) if isinstance(item, list) else item for item in value)
    return kind(**values)


_PARTS: dict[tuple[type, str], type] = {
    (Sentence, "frames"): Frame,
    (Frame, "arguments"): Argument,
    (Link, "arguments"): ArgumentLink,
}


@dataclass(frozen=True, repr=False)
class Pair:
    """A labelled pair, or one labelled sentence.

    It is made from a line of JSON as `bisrl label` writes it, and reads that when first asked.
    `print` shows it as a table, and a notebook draws it.
    """

    _line: str

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.to_dict()

    @property
    def id(self) -> str:
        """The input's name for the pair, or its number from 1."""
        return str(self._data["id"])

    @cached_property
    def source(self) -> Sentence:
        """The first side."""
        return _build(Sentence, self._data["source"])

    @cached_property
    def target(self) -> Sentence | None:
        """The second side; `None` with one language."""
        return _build(Sentence, self._data["target"]) if "target" in self._data else None

    @cached_property
    def alignment(self) -> tuple[tuple[int, int], ...]:
        """The corresponding tokens, source first."""
        return tuple((source, target) for source, target in self._data.get("alignment", ()))

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The corresponding frames."""
        return tuple(_build(Link, link) for link in self._data.get("links", ()))

    @property
    def score(self) -> float | None:
        """How faithful the translation is, from 0 to 1; `None` unless it was checked."""
        return self._data.get("score")

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What checking found, the likeliest first."""
        return tuple(_build(Finding, finding) for finding in self._data.get("findings", ()))

    def to_dict(self) -> dict[str, Any]:
        """The command line's JSON record, as a new dict."""
        record: dict[str, Any] = json.loads(self._line)
        return record

    def to_json(self) -> str:
        """The command line's JSON record, byte for byte, without its line end."""
        return self._line.rstrip("\n")

    def __reduce__(self) -> tuple[type["Pair"], tuple[str]]:
        return type(self), (self._line,)

    def __repr__(self) -> str:
        texts = " ".join(repr(side.text) for side in (self.source, self.target) if side)
        return f"<bisrl.Pair {self.id}: {texts}>"

    def __str__(self) -> str:
        return _native.text(self._line, shutil.get_terminal_size((100, 24)).columns).rstrip()

    def _repr_html_(self) -> str:
        return _native.fragment(self._line)


@dataclass(frozen=True, slots=True)
class Failure:
    """What stands for a pair that could not be labelled."""

    id: str
    error: str

    def to_dict(self) -> dict[str, Any]:
        """The command line's error record."""
        return {"id": self.id, "error": self.error}

    def to_json(self) -> str:
        """The error record as JSON."""
        return json.dumps(self.to_dict(), ensure_ascii=False, separators=(",", ":"))


def to_html(results: Iterable[Pair | Failure]) -> str:
    """The self-contained page that `bisrl label --to html` writes."""
    return _native.page(
        [each.to_json() if isinstance(each, Pair) else (each.id, each.error) for each in results]
    )
