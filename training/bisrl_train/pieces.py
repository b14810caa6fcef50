"""Text to the transformer's word pieces. `bisrl-neural` must do the same."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from .corpus import InputError

SPECIAL = ["<s>", "</s>", "<unk>", "▁"]


@dataclass
class Pieces:
    """Pieces may cross words, so words point at characters, and characters at pieces."""

    ids: list[int]
    owners: list[int]  # For each character, the piece that holds it,
    char_ids: list[int]  # the piece that it would be alone,
    places: list[int]  # and 1 if it starts its piece plus 2 if it ends it.


class Splitter:
    def __init__(self, path: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(path))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        special = [self.tokenizer.token_to_id(piece) for piece in SPECIAL]
        if None in special:
            raise InputError(f"{path}: the vocabulary must have {', '.join(SPECIAL)}")
        self.open, self.close, self.unknown, self.space = (piece or 0 for piece in special)

    def split(self, text: str) -> Pieces:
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
        char_ids = [self.tokenizer.token_to_id(character) or self.unknown for character in text]
        return Pieces([piece for piece, _ in kept], owners, char_ids, places)
