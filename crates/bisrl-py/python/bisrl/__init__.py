"""Bilingual semantic role labelling: who did what to whom in a sentence and its translation.

>>> import bisrl
>>> pair = bisrl.Labeler().label("农民卖了苹果。", "The farmer sold the apples.")
>>> [(argument.role, argument.text) for argument in pair.target.frames[0].arguments]
[('A0', 'The farmer'), ('A1', 'the apples')]
"""

from ._errors import Error, LabelError, ModelError, OptionError
from ._inputs import PairInput, SideInput
from ._labeler import Labeler
from ._native import VERSION
from ._records import (
    Argument,
    ArgumentLink,
    Failure,
    Finding,
    Frame,
    Link,
    Pair,
    Sentence,
    Span,
    to_html,
)

__version__: str = VERSION

__all__ = [
    "Argument",
    "ArgumentLink",
    "Error",
    "Failure",
    "Finding",
    "Frame",
    "LabelError",
    "Labeler",
    "Link",
    "ModelError",
    "OptionError",
    "Pair",
    "PairInput",
    "Sentence",
    "SideInput",
    "Span",
    "to_html",
]
