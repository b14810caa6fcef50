"""Changes to training sentences, for kinds of text that the data has too little of."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .corpus import UNSET, Argument, Frame, Sentence
from .examples import Example

# Spellings that are left when traditional characters are made simplified one by one.
TRADITIONAL = str.maketrans("着借干于后里", "著藉乾於後裡")
PLACEHOLDER = "X"  # What a network is given for an address, or for a placeholder such as {0}.
NO_ACTION = "是为有在到"  # Verbs of one character whose complements are no ordinary objects.


class Variations:
    def __init__(self, examples: Iterable[Example]) -> None:
        """Gathers the short verbs and their objects, but for pairs that are more often one word."""
        sentences = [example.sentence for example in examples if not example.spaced]
        words = Counter(word for s in sentences for word in s.words)
        pairs = Counter((s.words[v], s.words[a.head]) for s in sentences for v, a in _objects(s))
        self.phrases = [pair for pair, uses in pairs.items() if uses > words["".join(pair)] / 2]

    def __call__(self, example: Example, chance: random.Random) -> Example:
        """Now and then, the example in another case or spelling, shortened or negated."""
        sentence, draw = example.sentence, chance.random()
        if chance.random() < 0.04:
            sentence = _with_placeholder(sentence, chance)
        if chance.random() < (0.05 if example.spaced else 0.3):
            sentence = _with_address(sentence)
        if not example.spaced and chance.random() < 0.5:
            sentence = _with_bare_object(sentence)
        if not example.spaced and self.phrases and chance.random() < 0.3:
            sentence = _with_phrase(sentence, *chance.choice(self.phrases))
        words = sentence.words
        if draw < 0.05 and not example.spaced:
            words = [word.translate(TRADITIONAL) for word in words]
        elif draw < 0.05:
            recase = str.lower if draw < 0.02 else str.upper if draw < 0.025 else str.capitalize
            words = [recase(word) for word in words]
        sentence = replace(sentence, words=words)
        if chance.random() < (0.5 if draw < 0.05 else 0.04) and words[-1] in (".", "。"):
            sentence = _without(sentence, range(len(words) - 1, len(words)))
        if "了" in sentence.words and chance.random() < 0.15:
            negator = chance.choice(["没有", "没有", "没"])
            sentence = _negated(sentence, sentence.words.index("了") - 1, negator)
        if example.own_treebank is not None and chance.random() < 0.5:
            example = replace(example, treebank=example.own_treebank, word_starts=True)
        return replace(example, sentence=sentence)


def _without(s: Sentence, dropped: range) -> Sentence:
    """The sentence less some words, unless a word or a frame depends on them."""
    kept = [at for at in range(len(s.words)) if at not in dropped]
    frames = {at: frame for at, frame in s.frames.items() if at not in dropped}
    ends = {at for frame in frames.values() for a in frame.arguments for at in (a.head, a.last)}
    parents = [s.parents[at] for at in kept] if s.parents else []
    if len(frames) < len(s.frames) or not kept or {*ends, *parents} & {*dropped}:
        return s

    def place(at: int) -> int:
        return at - sum(gone < at for gone in dropped)

    def moved(frame: Frame) -> Frame:
        own = [Argument(a.role, *map(place, (a.first, a.last, a.head))) for a in frame.arguments]
        return Frame(frame.verbal, own)

    columns = (s.words, s.upos, s.xpos, s.relations)
    words, upos, xpos, relations = ([c[at] for at in kept] if c else c for c in columns)
    frames = {place(at): moved(frame) for at, frame in frames.items()}
    return Sentence(words, upos, xpos, relations, [*map(place, parents)], frames, s.partial)


def _with_placeholder(s: Sentence, chance: random.Random) -> Sentence:
    """The sentence with a placeholder for one of its names or numbers."""
    places = [at for at, tag in enumerate(s.upos) if tag in ("PROPN", "NUM")]
    chosen = chance.choice(places) if places else None
    return replace(s, words=[PLACEHOLDER if at == chosen else w for at, w in enumerate(s.words)])


def _with_address(s: Sentence) -> Sentence:
    """在市场 as 在X: an address stands where a place does."""
    for a in (a for frame in s.frames.values() for a in frame.arguments):
        after_preposition = a.first < a.head == a.last and s.upos[a.first] in ("ADP", "VERB")
        if a.role == "AM-LOC" and after_preposition and a.head not in s.frames:
            named = replace(s, words=[*s.words[: a.head], PLACEHOLDER, *s.words[a.head + 1 :]])
            return _without(named, range(a.first + 1, a.head))
    return s


def _objects(s: Sentence) -> Iterator[tuple[int, Argument]]:
    """Each verb of one character, with an A1 whose head is a noun of one or two."""
    for verb, frame in s.frames.items():
        if frame.verbal and len(s.words[verb]) == 1 and s.words[verb] not in NO_ACTION:
            for a in frame.arguments:
                noun = s.upos[a.head] in ("NOUN", UNSET) and len(s.words[a.head]) <= 2
                if a.role == "A1" and noun and a.head == a.last:
                    yield verb, a


def _with_bare_object(s: Sentence) -> Sentence:
    """吃了一条鱼 as 吃鱼: two short words, which look like one."""
    for verb, a in _objects(s):
        if verb < a.first <= verb + 2 and 1 < a.last - verb < 6:
            return _without(s, range(verb + 1, a.last))
    return s


def _with_phrase(s: Sentence, verb: str, noun: str) -> Sentence:
    """吃鱼 as 买车, or as any other verb and object."""
    for at, a in _objects(s):
        if a.first == a.last == at + 1:
            return replace(s, words=[*s.words[:at], verb, noun, *s.words[at + 2 :]])
    return s


def _negated(s: Sentence, verb: int, negator: str) -> Sentence:
    """买了书 as 没有买书. The data has few of these, beside 没有 as the verb "not have"."""
    frame, moved = s.frames.get(verb), {verb: verb + 1, verb + 1: verb}
    arguments = [a for f in s.frames.values() for a in f.arguments]
    follows_agent = frame and any(a.role == "A0" and a.last == verb - 1 for a in frame.arguments)
    if not follows_agent or any(moved.keys() & {a.first, a.last, a.head} for a in arguments):
        return s

    def inserted(column: list[str], value: str) -> list[str]:
        return [*column[:verb], value, column[verb], *column[verb + 2 :]] if column else column

    frames = {moved.get(at, at): own for at, own in s.frames.items() if at != verb + 1}
    negation = Argument("AM-ADV", verb, verb, verb)
    frames[verb + 1] = Frame(s.frames[verb].verbal, [*s.frames[verb].arguments, negation])
    old = [s.parents[moved.get(at, at)] for at in range(len(s.parents))]
    upos, xpos, relations = (inserted(column, UNSET) for column in (s.upos, s.xpos, s.relations))
    parents = [moved.get(parent, parent) for parent in old]
    return Sentence(inserted(s.words, negator), upos, xpos, relations, parents, frames, s.partial)
