"""Training files as examples, and the labels that they use."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from . import corpus
from .corpus import UNSET, InputError, Sentence

RARE_ROLE = 5000  # A role is left out if fewer than one argument in this many has it.
RARE_TAG = 15000  # The same for tags and relations, among words.


@dataclass(frozen=True)
class Source:
    """A training file."""

    language: str
    path: Path
    passes: float = 1.0
    own_words: bool = False  # It divides words in another way than the language's other files.
    no_syntax: bool = False  # Its tags and trees follow other conventions, and are not learned.


@dataclass
class Labels:
    """What a network can say."""

    roles: list[str]
    upos: list[str]
    xpos: list[str]
    relations: list[str]
    treebanks: int  # Rows of the treebank embedding: one for each way of annotating.
    languages: dict[str, dict[str, int]]  # Each has a `treebank` row, and is `spaced` or not.


@dataclass
class Example:
    """A sentence, and which of its annotations are to be learned."""

    sentence: Sentence
    spaced: bool
    treebank: int
    own_treebank: int | None = None  # The row under which its word boundaries are right.
    word_starts: bool = True
    syntax: bool = True
    roles: bool = True
    unmarked_tags: frozenset[str] = frozenset()  # Such words may be predicates with no frame.


def _common(items: Iterable[str], rarity: int) -> list[str]:
    counts = Counter(item for item in items if item != UNSET)
    return sorted(item for item, uses in counts.items() if uses * rarity >= counts.total())


def _nonverbal_tags(sentences: list[Sentence]) -> set[str]:
    return {s.upos[at] for s in sentences for at, frame in s.frames.items() if not frame.verbal}


class TrainingSet:
    """The examples of each training file, and of each held-out one."""

    def __init__(self, train: list[Source], dev: list[Source], unspaced: list[str]) -> None:
        self.files = {source.path: corpus.read(source.path) for source in train + dev}
        self.with_roles = [s for s in train if any(x.frames for x in self.files[s.path])]
        if not self.with_roles:
            raise InputError("no training file has a verb with a roleset in UP:PRED")
        self.labels = self._labels(train, unspaced)
        self.train = [(self._examples(source), source.passes) for source in train]
        self.dev = {str(s.path): self._examples(replace(s, own_words=False)) for s in dev}

    def _labels(self, train: list[Source], unspaced: list[str]) -> Labels:
        """Files with no roles add no fine tags or relation subtypes: those serve the roles."""
        parsed = [s for source in train if not source.no_syntax for s in self.files[source.path]]
        labelled = [s for source in self.with_roles for s in self.files[source.path]]
        detailed = [s for x in self.with_roles if not x.no_syntax for s in self.files[x.path]]
        roles = (a.role for s in labelled for f in s.frames.values() for a in f.arguments)
        universal = {relation.partition(":")[0] for s in parsed for relation in s.relations}
        subtypes = _common((relation for s in detailed for relation in s.relations), RARE_TAG)
        rows = list(dict.fromkeys(source.language for source in self.with_roles))
        # A language with no roles of its own gets those of the last language that has some.
        fallback = rows.index(self.with_roles[-1].language)
        languages = {
            name: {
                "treebank": rows.index(name) if name in rows else fallback,
                "spaced": name not in unspaced,
            }
            for name in (source.language for source in train)
        }
        own = [source for source in train if source.own_words]
        self.own_rows = {source: len(rows) + at for at, source in enumerate(own)}
        return Labels(
            _common(roles, RARE_ROLE),
            _common((tag for s in parsed for tag in s.upos), RARE_TAG) or ["X"],
            _common((tag for s in detailed for tag in s.xpos), RARE_TAG) or [UNSET],
            sorted({"root", "dep", *universal, *subtypes} - {UNSET}),
            len(rows) + len(own),
            languages,
        )

    def _examples(self, source: Source) -> list[Example]:
        if source.language not in self.labels.languages:
            raise InputError(f"{source.path}: no training file is in {source.language}")
        language, sentences = self.labels.languages[source.language], self.files[source.path]
        roles = any(sentence.frames for sentence in sentences)
        siblings = [s.path for s in self.with_roles if s.language == source.language]
        marked = {tag for path in siblings for tag in _nonverbal_tags(self.files[path])}
        unmarked = marked if roles else set(corpus.NONVERBAL_TAGS)
        template = Example(
            sentences[0],
            bool(language["spaced"]),
            language["treebank"],
            self.own_rows.get(source),
            not source.own_words,
            not source.no_syntax,
            roles,
            frozenset(unmarked - _nonverbal_tags(sentences)),
        )
        return [replace(template, sentence=sentence) for sentence in sentences]
