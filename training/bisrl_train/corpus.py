"""Sentences with roles, from CoNLL-U Plus files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC UP:PRED UP:ARGHEADS UP:ARGSPANS"


class InputError(Exception):
    """A file or an option that cannot be used."""


@dataclass(frozen=True)
class Argument:
    """Words count from 0, and `last` is included."""

    role: str
    first: int
    last: int
    head: int


@dataclass
class Sentence:
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # The root is its own parent.
    frames: dict[int, list[Argument]] = field(default_factory=dict)


def read(path: Path) -> list[Sentence]:
    """Reads a treebank. Only verbs and copulas count as predicates."""
    columns = COLUMNS.split()
    sentences = []
    rows: list[dict[str, str]] = []
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: {error}") from error
    for number, line in enumerate([*lines, ""], 1):
        try:
            if line.startswith("# global.columns"):
                columns = line.partition("=")[2].split()
            elif line.split("\t")[0].isdigit():
                cells = line.split("\t")
                if len(cells) != len(columns):
                    raise ValueError(f"{len(cells)} columns, not {len(columns)}")
                rows.append(dict(zip(columns, cells, strict=True)))
            elif rows and not line.strip():
                sentences.append(_sentence(rows))
                rows = []
        except KeyError as error:
            raise InputError(f"{path}:{number}: no column {error}") from error
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error
    if not any(sentence.frames for sentence in sentences):
        raise InputError(f"{path}: no verb has a roleset in UP:PRED")
    return sentences


def _sentence(rows: list[dict[str, str]]) -> Sentence:
    sentence = Sentence()
    for index, row in enumerate(rows):
        sentence.words.append(row["FORM"])
        sentence.tags.append(row["UPOS"])
        sentence.relations.append(row["DEPREL"].partition(":")[0])
        sentence.parents.append(index if row["HEAD"] == "0" else _word(row["HEAD"], len(rows)))
    for index, row in enumerate(rows):
        if row["UP:PRED"] != "_" and (row["UPOS"] == "VERB" or row["DEPREL"] == "cop"):
            sentence.frames[index] = _arguments(row, index, sentence.parents)
    return sentence


def _arguments(row: dict[str, str], predicate: int, parents: list[int]) -> list[Argument]:
    heads = [_word(place, len(parents)) for _, place in _items(row["UP:ARGHEADS"])]
    arguments = []
    for role, place in _items(row["UP:ARGSPANS"]):
        first, last = (_word(end, len(parents)) for end in place.split("-"))
        if first > last:
            raise ValueError(f"the span {place} ends before it starts")
        inside = range(first, last + 1)
        if predicate not in inside and role not in ("V", "C-V"):
            tops = (word for word in inside if parents[word] not in inside)
            head = next((word for word in heads if word in inside), next(tops, first))
            arguments.append(Argument(role, first, last, head))
    return arguments


def _items(cell: str) -> list[tuple[str, str]]:
    items = [] if cell == "_" else [item.rpartition(":") for item in cell.split("|")]
    return [(re.sub(r"\bARG", "A", role), place) for role, _, place in items]


def _word(number: str, count: int) -> int:
    if not 1 <= int(number) <= count:
        raise ValueError(f"the sentence has no word {number}")
    return int(number) - 1
