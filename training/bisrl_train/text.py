"""Words as one string, which is what both encoders read. `bisrl-neural` must do the same."""

from dataclasses import dataclass
from unicodedata import normalize

# What `Normalizer` in `bisrl-core` does to text with no entities or joiners.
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
STANDARD |= {  # Ligatures and radicals.
    code: normalize("NFKC", chr(code)) for code in (*range(0xFB00, 0xFB07), *range(0x2F00, 0x2FE0))
}
STANDARD |= dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u2060\ufeff"), "")


@dataclass
class Text:
    characters: str
    firsts: list[int]  # For each word, its first character
    lasts: list[int]  # and its last.
    spaced: bool

    def words(self) -> list[str]:
        return [self.characters[a : b + 1] for a, b in zip(self.firsts, self.lasts, strict=True)]

    def is_free_gap(self, at: int) -> bool:
        """Whether the network decides if a word starts here. Spaces and Latin words are fixed."""
        pair = self.characters[at - 1 : at + 1]
        return at > 0 and " " not in pair and not _latin(pair)

    def split_at(self, likely: list[bool]) -> "Text":
        """The same text, with further words starting at the `likely` characters."""
        chosen = (at for at in range(len(self.characters)) if likely[at] and self.is_free_gap(at))
        firsts = sorted({*self.firsts, *chosen})
        ends = [*firsts[1:], len(self.characters)]
        lasts = [end - 1 - (self.characters[end - 1] == " ") for end in ends]
        return Text(self.characters, firsts, lasts, self.spaced)


def _latin(characters: str) -> bool:
    return characters.isascii() and characters.isalnum()


def join(words: list[str], spaced: bool) -> Text:
    """Without spaces between words, one still parts two Latin words."""
    text, firsts, lasts = "", [], []
    for word in (normalize("NFC", word).translate(STANDARD).strip() or "_" for word in words):
        if text and (spaced or _latin(text[-1] + word[0])):
            text += " "
        firsts.append(len(text))
        text += word
        lasts.append(len(text) - 1)
    return Text(text, firsts, lasts, spaced)
