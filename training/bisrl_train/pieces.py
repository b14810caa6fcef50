"""Words to the encoder's pieces. `bisrl-neural/src/pieces.rs` must do the same."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from .corpus import InputError

SPECIAL = ["<s>", "</s>", "<unk>", "▁"]

# The same as `Normalizer` in `bisrl-core`.
STANDARD = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {
    ord(variant): standard
    for standard, variants in {
        "'": "‘’‚ʼ『』",
        '"': "“”„「」",
        " ": "\xa0\u3000",
        "。": "｡",
        "、": "､",
    }.items()
    for variant in variants
}


@dataclass
class Pieces:
    """A text as the encoder sees it. Pieces may cross words, so words point at characters."""

    ids: list[int]
    owners: list[int]  # For each character, the piece that holds it,
    letters: list[int]  # the piece that it would be alone,
    places: list[int]  # and 1 if it opens its piece plus 2 if it closes it.
    firsts: list[int]  # For each word, its first character
    lasts: list[int]  # and its last.


def _latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def join(words: list[str], spaced: bool) -> tuple[str, list[int], list[int]]:
    """The text, and each word's first and last character in it."""
    text, firsts, lasts = "", [], []
    for word in (word.translate(STANDARD).strip() or "_" for word in words):
        if text and (spaced or (_latin(text[-1]) and _latin(word[0]))):
            text += " "
        firsts.append(len(text))
        text += word
        lasts.append(len(text) - 1)
    return text, firsts, lasts


class Splitter:
    def __init__(self, path: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(path))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        special = [self.tokenizer.token_to_id(piece) for piece in SPECIAL]
        if None in special:
            raise InputError(f"{path}: the vocabulary must have {', '.join(SPECIAL)}")
        self.open, self.close, self.unknown, self.space = (piece or 0 for piece in special)

    def split(self, words: list[str], spaced: bool) -> Pieces:
        text, firsts, lasts = join(words, spaced)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        pairs = zip(encoding.ids, encoding.offsets, strict=True)
        kept = [(piece, end) for piece, (_, end) in pairs if piece != self.space]
        kept = kept or [(self.unknown, len(text))]
        owners: list[int] = []
        for index, (_, end) in enumerate(kept):
            owners += [index] * (end - len(owners))
        owners += [len(kept) - 1] * (len(text) - len(owners))
        around = [-1, *owners, -1]
        places = [
            (around[at] != owner) + 2 * (around[at + 2] != owner) for at, owner in enumerate(owners)
        ]
        letters = [self.tokenizer.token_to_id(character) or self.unknown for character in text]
        return Pieces([piece for piece, _ in kept], owners, letters, places, firsts, lasts)
