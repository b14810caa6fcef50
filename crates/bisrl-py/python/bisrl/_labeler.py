"""The labeller."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeAlias, overload

from . import _native
from ._errors import LabelError, OptionError
from ._inputs import PairInput, SideInput, to_line
from ._records import Failure, Pair
from ._stream import cores, map_in_order

_Path: TypeAlias = str | os.PathLike[str]
_Alignment: TypeAlias = Sequence[Sequence[int]] | None
_Work: TypeAlias = Callable[[list[tuple[str, str]]], list[str | tuple[str, str]]]


def _values(given: str | Sequence[str | None]) -> list[str | None]:
    """A list, from a list or from values with commas between them."""
    return [value.strip() for value in given.split(",")] if isinstance(given, str) else list(given)


def _absolute(path: _Path | None) -> str | None:
    return None if path is None else os.path.abspath(path)


def _line_of(outcome: str | tuple[str, str]) -> str:
    if isinstance(outcome, str):
        return outcome
    raise LabelError(*outcome)


class Labeler:
    """Labels and checks pairs with one model and one set of options.

    The keywords are the options of `bisrl label`. A labeller serves any number of threads, and
    can be pickled.

    Args:
        langs: One language or two, in input order.
        model: A file from `bisrl train`, or its bytes. The default is the embedded model.
        system: The method. Use `mono` to judge a translation.
        use: How much of the input to keep, of `text`, `tokens`, `syntax` and `roles`: one value,
            or one for each side. The default is all but the roles.
        predicates: `all` adds adjectives and nouns; `given` takes those of the input's frames.
        parsed: The input's trees come from a parser, so doubt them.
        agreement: Scales the rewards for agreeing with the other language.
        solver: The default is the system's own.
        bdp: Which way projection recovers candidates. The default is the system's own.
        without: Views to leave out, of `network`, `phrase`, `dependency` and `chunk`.
        fast: Saves time at a cost in accuracy: the smaller network runs.
        iterations: The most subgradient steps.
        accurate: Adds a pretrained encoder, which is downloaded on first use.
        encoder: Like `accurate`, with the encoder in this folder.
        heads: Heads that you trained on the encoder, in place of the built-in ones.

    Raises:
        OptionError: An option is unknown, out of range, or does not go with another.
        ModelError: The model or the encoder could not be loaded.
    """

    def __init__(
        self,
        langs: str | Sequence[str] = ("zh", "en"),
        *,
        model: _Path | bytes | None = None,
        system: Literal[
            "joint", "mono", "yang", "yang-mono", "zhuang", "luo", "luo-dep", "luo-chunk"
        ] = "joint",
        use: str | Sequence[str | None] | None = None,
        predicates: Literal["auto", "all", "given"] = "auto",
        parsed: bool = False,
        agreement: float = 1.0,
        solver: Literal["exact", "subgradient", "ilp"] | None = None,
        bdp: Literal["both", "to-source", "to-target", "off"] | None = None,
        without: str | Sequence[str] = (),
        fast: bool = False,
        iterations: int | None = None,
        accurate: bool = False,
        encoder: _Path | None = None,
        heads: _Path | None = None,
    ) -> None:
        languages, kept = _values(langs), _values([None] if use is None else use)
        if len(languages) not in (1, 2):
            raise OptionError("langs takes one language or two")
        if len(kept) not in (1, len(languages)):
            raise OptionError("use takes one value, or one for each language")
        settings = {
            "langs": languages,
            "system": system,
            "use": [kept[0], kept[-1]],
            "predicates": predicates,
            "parsed": parsed,
            "agreement": agreement,
            "solver": solver,
            "bdp": bdp,
            "without": _values(without),
            "fast": fast,
            "iterations": iterations,
            "accurate": accurate,
            "encoder": _absolute(encoder),
            "heads": _absolute(heads),
        }
        self.__setstate__((settings, None if model is None else os.fspath(model)))

    def __getstate__(self) -> tuple[dict[str, Any], bytes | None]:
        # A model of one's own travels as bytes, since its file may not be on the other machine.
        return self._settings, None if self._embedded else self._engine.model_bytes()

    def __setstate__(self, state: tuple[dict[str, Any], str | bytes | None]) -> None:
        self._settings, model = state
        self._embedded = model is None
        self._engine = _native.Engine(self._settings, model)

    def __repr__(self) -> str:
        return f"<bisrl.Labeler {','.join(self.langs)} {self._settings['system']}>"

    @property
    def langs(self) -> tuple[str, ...]:
        """The languages, in input order."""
        return tuple(self._settings["langs"])

    def label(
        self,
        source: SideInput,
        target: SideInput | None = None,
        *,
        alignment: _Alignment = None,
        id: str = "1",
    ) -> Pair:
        """Labels a sentence and its translation, or a sentence of the first language alone.

        A side is raw text, a list of tokens, or a dict like a side of a JSON record. `alignment`
        holds pairs of token indices, in place of the built-in aligner's.

        Raises:
            LabelError: The pair is misshapen, too long, or plainly in other languages.
        """
        line = to_line(id, (source, target), len(self.langs), alignment=alignment)
        return Pair(_line_of(self._engine.label([(str(id), line)])[0]))

    @overload
    def label_many(
        self,
        pairs: Iterable[PairInput],
        *,
        threads: int | None = None,
        errors: Literal["raise"] = "raise",
    ) -> Iterator[Pair]: ...

    @overload
    def label_many(
        self, pairs: Iterable[PairInput], *, threads: int | None = None, errors: Literal["record"]
    ) -> Iterator[Pair | Failure]: ...

    def label_many(
        self,
        pairs: Iterable[PairInput],
        *,
        threads: int | None = None,
        errors: Literal["raise", "record"] = "raise",
    ) -> Iterator[Pair | Failure]:
        """Labels pairs lazily and in order, on `threads` threads that do not hold the GIL.

        A pair is `(source, target)`, a string alone, or a dict like a line of JSON Lines input.
        One without an id gets its number from 1. At most 256 pairs a thread are read ahead, so
        `pairs` may be endless. The default is a thread for each core.

        A bad pair raises `LabelError` when its turn comes. With `errors="record"` it gives a
        `Failure`, and the rest go on.
        """
        return self._many(self._engine.label, pairs, threads, errors)

    def check(
        self,
        source: SideInput,
        target: SideInput,
        *,
        threshold: float = _native.DEFAULT_THRESHOLD,
        id: str = "1",
    ) -> Pair:
        """Labels each side alone, and gives the pair its `score` and `findings`.

        Errors more probable than `threshold` are reported: a lower one finds more, with more false
        alarms.

        Raises:
            LabelError: As for `label`.
        """
        line = to_line(id, (source, target), len(self.langs))
        return Pair(_line_of(self._engine.check([(str(id), line)], threshold)[0]))

    @overload
    def check_many(
        self,
        pairs: Iterable[PairInput],
        *,
        threshold: float = ...,
        threads: int | None = None,
        errors: Literal["raise"] = "raise",
    ) -> Iterator[Pair]: ...

    @overload
    def check_many(
        self,
        pairs: Iterable[PairInput],
        *,
        threshold: float = ...,
        threads: int | None = None,
        errors: Literal["record"],
    ) -> Iterator[Pair | Failure]: ...

    def check_many(
        self,
        pairs: Iterable[PairInput],
        *,
        threshold: float = _native.DEFAULT_THRESHOLD,
        threads: int | None = None,
        errors: Literal["raise", "record"] = "raise",
    ) -> Iterator[Pair | Failure]:
        """Checks pairs as `label_many` labels them."""
        self._engine.check([], threshold)  # A bad threshold is refused before the first pair.
        return self._many(
            lambda lines: self._engine.check(lines, threshold), pairs, threads, errors
        )

    def score(
        self,
        source: SideInput,
        target: SideInput | None = None,
        *,
        alignment: _Alignment = None,
        id: str = "1",
    ) -> dict[str, Any]:
        """Like `label`, but stops at the scored candidates: the record of `--to scores`."""
        line = to_line(id, (source, target), len(self.langs), alignment=alignment)
        record: dict[str, Any] = json.loads(_line_of(self._engine.score(str(id), line)))
        return record

    def decode(self, scores: Mapping[str, Any]) -> Pair:
        """Finds the best frames under scored candidates, from `score` or from your own labeller.

        A side without `scores` is scored by the model.

        Raises:
            LabelError: No side has scores, or they do not fit its tokens.
        """
        line = to_line("1", scores, len(self.langs))
        return Pair(_line_of(self._engine.decode("1", line)))

    def _line(self, id: str, pair: PairInput) -> tuple[str, str] | Failure:
        try:
            return id, to_line(id, pair, len(self.langs))
        except LabelError as error:
            return Failure(error.id, error.reason)

    def _many(
        self, work: _Work, pairs: Iterable[PairInput], threads: int | None, errors: str
    ) -> Iterator[Pair | Failure]:
        if errors not in ("raise", "record"):
            raise OptionError("errors must be 'raise' or 'record'")
        if threads is not None and threads < 1:
            raise OptionError("threads must be at least 1")
        if isinstance(pairs, str | Mapping):
            raise TypeError("expected an iterable of pairs; for one pair, use label or check")
        lines = (self._line(str(number), pair) for number, pair in enumerate(pairs, 1))
        results = map_in_order(partial(_run_batch, work), lines, threads or cores())
        return results if errors == "record" else _until_failure(results)


def _run_batch(work: _Work, batch: list[tuple[str, str] | Failure]) -> list[Pair | Failure]:
    outcomes = work([line for line in batch if not isinstance(line, Failure)])
    results = (Pair(each) if isinstance(each, str) else Failure(*each) for each in outcomes)
    return [line if isinstance(line, Failure) else next(results) for line in batch]


def _until_failure(results: Iterator[Pair | Failure]) -> Iterator[Pair]:
    for result in results:
        if isinstance(result, Failure):
            raise LabelError(result.id, result.error)
        yield result
