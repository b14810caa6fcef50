import itertools
import signal
import subprocess
import sys
import threading

import pytest

import bisrl


def test_any_number_of_threads_gives_the_same_results(labeler, pairs):
    many = pairs * 20
    expected = [labeler.label(*pair, id=str(number)) for number, pair in enumerate(many, 1)]
    for threads in 1, 3:
        assert list(labeler.label_many(many, threads=threads)) == expected


def test_an_endless_input_is_read_lazily_on_the_callers_thread(labeler, pairs):
    readers = []

    def endless():
        for pair in itertools.cycle(pairs):
            readers.append(threading.get_ident())
            yield pair

    results = labeler.label_many(endless(), threads=2)
    assert readers == []
    for taken, _ in enumerate(itertools.islice(results, 12_000), 1):
        assert len(readers) <= taken + 2 * 256
    assert set(readers) == {threading.get_ident()}


def test_a_bad_pair_raises_in_its_turn_or_gives_a_record(labeler, pairs):
    named = {"id": "last", "zh": pairs[0][0], "en": pairs[0][1]}
    mixed = [pairs[0], pairs[0][::-1], ("a", "b", "c"), None, named]
    results = labeler.label_many(mixed)
    assert next(results).id == "1"
    with pytest.raises(bisrl.LabelError, match="pair 2: .*other way round"):
        next(results)

    results = list(labeler.label_many(mixed, errors="record"))
    assert [result.id for result in results] == ["1", "2", "3", "4", "last"]
    assert [isinstance(result, bisrl.Pair) for result in results] == [1, 0, 0, 0, 1]
    assert results[2].to_dict() == {"id": "3", "error": "a pair has two sides, not 3"}


def test_an_input_that_breaks_loses_no_result(labeler, pairs):
    def broken():
        yield from pairs
        raise OSError("the disk is gone")

    results = labeler.label_many(broken(), threads=2)
    assert len(list(itertools.islice(results, len(pairs)))) == len(pairs)
    with pytest.raises(OSError, match="the disk is gone"):
        next(results)


def test_the_gil_is_released(labeler, pairs):
    rounds = itertools.count()
    interrupted = threading.Event()

    def work():
        while next(rounds) < 2000 and not interrupted.is_set():
            labeler.label(*pairs[0])

    worker, interval = threading.Thread(target=work), sys.getswitchinterval()
    # No thread is made to give up the GIL now, so this one runs only if the worker lets go.
    sys.setswitchinterval(1000)
    try:
        worker.start()
        interrupted.set()
    finally:
        sys.setswitchinterval(interval)
    worker.join()
    assert next(rounds) < 2000


def test_ctrl_c_ends_an_endless_run():
    code = """
import collections, itertools, signal, bisrl
signal.signal(signal.SIGINT, signal.default_int_handler)
results = bisrl.Labeler("en").label_many(itertools.repeat("Owls hunt at night."))
print(next(results).id, flush=True)
collections.deque(results, maxlen=0)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], text=True, **pipes) as child:
        try:
            assert child.stdout.readline() == "1\n"
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()
