"""Distils the checker's word vectors from the pretrained encoder.

    python -m bisrl_train.word_vectors DATA ENCODER -o crates/bisrl-check/model/vectors.bin

Each common Chinese and English word is encoded alone. The file has three arrays, with the words in
one order: the CRC-32 of the word in lower case (sorted, little-endian), a byte for its rarity, and
its vector at four bits a dimension.
"""

import argparse
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .transformer import Transformer

DIMENSIONS = 128
WORDS = {"zh": 26_000, "en": 18_000}
# No corpus gives more lines than this, so that none sets the frequencies alone.
LINES = 25_000
# The rarity byte is this many times the word's information in bits.
RARITY_UNIT = 10


def lines(data: Path, lang: str) -> Iterator[str]:
    for path in sorted([*data.glob(f"text/{lang}/*.txt.gz"), *data.glob("parallel/*.tsv*")]):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            for line in islice(file, LINES // 8 if "docs" in path.name else LINES):
                yield line.split("\t")[0 if lang == "zh" else -1]


def english_counts(data: Path) -> Counter[str]:
    """Each word is counted under its commonest spelling, since the encoder reads capitals."""
    spellings = Counter(
        word for line in lines(data, "en") for word in re.findall("[A-Za-z]+", line)
    )
    usual: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for word, count in spellings.most_common():
        counts[usual.setdefault(word.lower(), word)] += count
    return counts


def chinese_counts(data: Path) -> Counter[str]:
    """The words of the dictionary, by longest match."""
    with gzip.open(data / "parallel/cedict.txt.gz", "rt", encoding="utf-8") as file:
        known = {line.split()[1] for line in file if not line.startswith("#")}
    counts: Counter[str] = Counter()
    for line in lines(data, "zh"):
        for run in re.findall("[\u4e00-\u9fff]+", line):
            while run:
                word = next((run[:n] for n in (4, 3, 2) if run[:n] in known), run[0])
                counts[word] += 1
                run = run[len(word) :]
    return counts


@torch.inference_mode()
def encode(words: list[str], folder: Path) -> NDArray[np.float32]:
    """The mean of the last layer, as for a sentence. A batch has words of one length."""
    encoder, tokenizer = (
        Transformer(folder).eval(),
        Tokenizer.from_file(str(folder / "tokenizer.json")),
    )
    tokenizer.no_padding()
    ids = [encoding.ids for encoding in tokenizer.encode_batch(words)]
    vectors = np.zeros((len(words), encoder.width), np.float32)
    for length in sorted(set(map(len, ids))):
        places = [at for at, pieces in enumerate(ids) if len(pieces) == length]
        for start in range(0, len(places), 256):
            batch = torch.tensor([ids[at] for at in places[start : start + 256]])
            last = encoder(batch, torch.ones_like(batch, dtype=torch.bool))[-1]
            vectors[places[start : start + 256]] = last.unflatten(0, batch.shape).mean(1).numpy()
    return vectors


def reduce(languages: list[NDArray[np.float32]]) -> NDArray[np.uint8]:
    """Centres each language, whitens the main components, and packs two values into a byte."""
    vectors = np.concatenate([language - language.mean(0) for language in languages])
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    vectors = vectors @ axes[:, -DIMENSIONS:] / np.sqrt(variances[-DIMENSIONS:])
    vectors /= np.sqrt((vectors**2).mean(1, keepdims=True))
    # Sixteen levels at this step lose least of a normal distribution.
    levels = np.clip(np.floor(vectors / 0.335) + 8, 0, 15).astype(np.uint8)
    return levels[:, : DIMENSIONS // 2] | levels[:, DIMENSIONS // 2 :] << 4


def main() -> None:
    parser = argparse.ArgumentParser(description="Distil the checker's word vectors.")
    parser.add_argument("data", type=Path, help="the folder of open data")
    parser.add_argument("encoder", type=Path, help="the folder of the pretrained encoder")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    words, bits = [], []
    for lang, counts in (
        ("zh", chinese_counts(options.data)),
        ("en", english_counts(options.data)),
    ):
        total = counts.total()
        for word, count in counts.most_common(WORDS[lang]):
            words.append(word)
            bits.append(np.log2(total / count))
    packed = reduce(np.split(encode(words, options.encoder), [WORDS["zh"]]))
    keys = np.array([zlib.crc32(word.lower().encode()) for word in words], "<u4")
    keys, order = np.unique(keys, return_index=True)
    rarities = np.round(RARITY_UNIT * np.array(bits)).astype(np.uint8)
    options.output.write_bytes(keys.tobytes() + rarities[order].tobytes() + packed[order].tobytes())


if __name__ == "__main__":
    main()
