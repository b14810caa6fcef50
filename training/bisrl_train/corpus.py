"""Reads and writes CoNLL-U (Plus) files. A file may lack trees, tags or roles."""

import gzip
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC UP:PRED UP:ARGHEADS UP:ARGSPANS"
UNSET = "_"
NONVERBAL_TAGS = ("ADJ", "NOUN")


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
class Frame:
    verbal: bool  # A verb or copula, rather than an adjective or a noun.
    arguments: list[Argument]


@dataclass
class Sentence:
    words: list[str]
    upos: list[str] = field(default_factory=list)
    xpos: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # The root is its own parent.
    frames: dict[int, Frame] = field(default_factory=dict)
    partial: bool = False  # Only some of its predicates have frames.


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, which is unpacked if its name ends in `.gz`."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            return file.read().split("\n")
    except (OSError, UnicodeError, EOFError) as error:
        raise InputError(f"{path}: {error}") from error


def read(path: Path) -> list[Sentence]:
    columns: list[str] = []
    sentences = []
    rows: list[dict[str, str]] = []
    partial = False
    for number, line in enumerate([*read_lines(path), ""], 1):
        try:
            if line.startswith("# global.columns"):
                columns = line.partition("=")[2].split()
            elif line.strip() == "# propbank = partial":
                partial = True
            elif line[:1].isdigit():
                cells = line.split("\t")
                columns = columns or COLUMNS.split()[: 13 if len(cells) > 10 else 10]
                if len(cells) != len(columns):
                    raise ValueError(f"{len(cells)} columns, not {len(columns)}")
                rows.append(dict(zip(columns, cells, strict=True)))
            elif rows and not line.strip():
                sentences.append(replace(_sentence(rows), partial=partial))
                rows, partial = [], False
        except KeyError as error:
            raise InputError(f"{path}:{number}: no column {error}") from error
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error
    if not sentences:
        raise InputError(f"{path}: no sentence in CoNLL-U")
    return sentences


def format_sentence(sentence: Sentence) -> str:
    """The sentence in the thirteen `COLUMNS`, with the blank line that ends it."""
    lines = []
    for at, word in enumerate(sentence.words):
        parent = 0 if sentence.parents[at] == at else sentence.parents[at] + 1
        syntax = [sentence.upos[at], sentence.xpos[at], UNSET, str(parent), sentence.relations[at]]
        roles = [UNSET] * 3
        if frame := sentence.frames.get(at):
            heads = "|".join(f"{a.role}:{a.head + 1}" for a in frame.arguments)
            spans = "|".join(f"{a.role}:{a.first + 1}-{a.last + 1}" for a in frame.arguments)
            roles = [f"{word}.XX", heads or UNSET, spans or UNSET]
        lines.append("\t".join([str(at + 1), word, UNSET, *syntax, UNSET, UNSET, *roles]))
    return "\n".join(lines) + "\n\n"


def _sentence(every: list[dict[str, str]]) -> Sentence:
    rows = [row for row in every if row["ID"].isdigit()]
    sentence = Sentence([row["FORM"] for row in rows])
    sentence.upos = [row["UPOS"] for row in rows]
    sentence.xpos = [row.get("XPOS", UNSET) for row in rows]
    if all(row["HEAD"] != UNSET for row in rows):
        sentence.relations = [row["DEPREL"] for row in rows]
        sentence.parents = [
            at if row["HEAD"] == "0" else _word(row["HEAD"], len(rows))
            for at, row in enumerate(rows)
        ]
    for at, row in enumerate(rows):
        if row.get("UP:PRED", UNSET) != UNSET:
            copula = row["DEPREL"] == "cop" if sentence.parents else row["UPOS"] == "AUX"
            verbal = copula or row["UPOS"] == "VERB"
            if verbal or row["UPOS"] in NONVERBAL_TAGS:
                sentence.frames[at] = Frame(verbal, _arguments(row, at, sentence))
    return sentence


def _arguments(row: dict[str, str], predicate: int, sentence: Sentence) -> list[Argument]:
    count, parents = len(sentence.words), sentence.parents
    heads = [_word(place, count) for _, place in _items(row["UP:ARGHEADS"])]
    arguments = []
    for role, place in _items(row["UP:ARGSPANS"]):
        first, last = (_word(end, count) for end in place.split("-"))
        if first > last:
            raise ValueError(f"the span {place} ends before it starts")
        inside = range(first, last + 1)
        if predicate not in inside and role != "V":
            tops = (word for word in inside if parents and parents[word] not in inside)
            head = next((word for word in heads if word in inside), next(tops, last))
            arguments.append(Argument(role, first, last, head))
    return arguments


def _items(cell: str) -> list[tuple[str, str]]:
    items = [] if cell == UNSET else [item.rpartition(":") for item in cell.split("|")]
    return [(re.sub(r"\bARG", "A", role), place) for role, _, place in items]


def _word(number: str, count: int) -> int:
    if not 1 <= int(number) <= count:
        raise ValueError(f"the sentence has no word {number}")
    return int(number) - 1
