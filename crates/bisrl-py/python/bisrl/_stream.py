"""A lazy parallel map that keeps its order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")

# A thread takes so many items at a time: they are labelled faster together, and it seldom has to
# wait for the GIL.
BATCH = 128


def cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _batches(items: Iterable[_T]) -> Iterator[list[_T] | Exception]:
    """The items in batches that grow from 1, then the exception that ended them, if one did."""
    batch: list[_T] = []
    size = 1
    try:
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch, size = [], min(size + 1, BATCH)
    except Exception as error:  # noqa: BLE001 (it is raised after the results that precede it)
        yield batch
        yield error
    else:
        yield batch


def map_in_order(
    work: Callable[[list[_T]], list[_R]], items: Iterable[_T], threads: int
) -> Iterator[_R]:
    """Applies `work` to batches of items, at most two batches a thread ahead of the consumer.

    Only the consumer's thread reads `items`, since some, such as database cursors, allow no other.
    """
    pool = ThreadPoolExecutor(threads, "bisrl")
    pending: deque[Future[list[_R]]] = deque()
    try:
        for batch in _batches(items):
            if isinstance(batch, Exception):
                pending.append(Future())
                pending[-1].set_exception(batch)
            else:
                pending.append(pool.submit(work, batch))
            while pending and (len(pending) >= 2 * threads or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
