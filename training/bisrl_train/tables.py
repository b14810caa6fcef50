"""The keys of a small network's embedding tables. `bisrl-neural` must make the same keys."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from .text import Text

GRAM_LENGTHS = (2, 3, 4)
FOLD = str.maketrans("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", "000000000abcdefghijklmnopqrstuvwxyz")

Tables = dict[str, list[str]]


def fold(text: str) -> str:
    """ASCII letters in lower case, and every digit 0. The length stays the same."""
    return text.translate(FOLD)


def _character_class(c: str) -> str:
    if c.isupper() or c.islower():
        return "X" if c.isupper() else "x"
    return "0" if c.isdigit() else "c" if c.isalpha() else c


def shape(word: str) -> str:
    """The classes of the characters, with runs cut to two: `McCoy's` is `XxXxx'`."""
    runs = groupby(map(_character_class, word))
    return "".join(kind * min(2, len(list(run))) for kind, run in runs)[:6]


def affixes(word: str, spaced: bool) -> list[str]:
    """The shape, prefix and suffixes, each after a letter that tells which it is."""
    key = fold(word)
    if spaced:
        return [f"h{shape(word)}", f"p{key[:3]}", f"s{key[-2:]}", f"t{key[-3:]}", f"u{key[-5:]}"]
    return [
        f"h{shape(word)}",
        f"p{key[:1]}",
        f"s{key[-1:]}",
        f"t{key[-2:]}",
        f"n{min(len(key), 6)}",
    ]


def most_frequent(texts: Iterable[Text], sizes: dict[str, int]) -> Tables:
    """Up to `sizes[name]` keys for each table. Grams are frequent bigrams and short words."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in sizes}
    for text in texts:
        words, folded = text.words(), fold(text.characters)
        counts["words"].update(map(fold, words))
        counts["affixes"].update(key for word in words for key in affixes(word, text.spaced))
        if not text.spaced:
            counts["characters"].update(folded)
            counts["grams"].update(map(str.__add__, folded, folded[1:]))
            counts["grams"].update(4 * [fold(word) for word in words if len(word) in GRAM_LENGTHS])
    return {
        name: [key for key, uses in counts[name].most_common(size) if uses > 1]
        for name, size in sizes.items()
    }
