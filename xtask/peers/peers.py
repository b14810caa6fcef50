"""The peers' side of `cargo xtask bench`. Each command prints one JSON object."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

Items = list[tuple[str, list[str]]]


def read_sequences(path: str) -> list[Items]:
    """Reads blocks of lines, each a label and then its features, with tabs between."""
    blocks = Path(path).read_text(encoding="utf-8").strip("\n").split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[(row[0], row[1:]) for row in block] for block in rows]


def spacy_pipelines(path: str) -> dict[str, float]:
    """Times loading both small pipelines, then tagging and parsing a file of pairs."""
    start = time.perf_counter()
    import spacy

    unused = ["ner", "lemmatizer", "senter"]
    pipelines = [spacy.load(f"{lang}_core_web_sm", exclude=unused) for lang in ("zh", "en")]
    loaded = time.perf_counter()
    rows = [line.split("\t") for line in Path(path).read_text(encoding="utf-8").splitlines()]
    words = sum(
        len(doc)
        for side, nlp in enumerate(pipelines)
        for doc in nlp.pipe(row[side] for row in rows)
    )
    return {"load": loaded - start, "seconds": time.perf_counter() - loaded, "words": words}


def package(path: str) -> dict[str, float]:
    """Times bisrl's own Python package, from its import to each record's JSON."""
    start = time.perf_counter()
    import bisrl

    rows = [line.split("\t") for line in Path(path).read_text(encoding="utf-8").splitlines()]
    for result in bisrl.Labeler().label_many(rows, threads=1, errors="record"):
        result.to_json()
    return {"seconds": time.perf_counter() - start}


def eflomal_aligner(path: str) -> dict[str, float]:
    """Aligns tokenised pairs in both directions with one sampler, and counts processor time."""
    import eflomal

    rows = [line.split("\t") for line in Path(path).read_text(encoding="utf-8").splitlines()]
    start = sum(os.times()[:4])
    eflomal.Aligner(n_samplers=1).align(
        [row[0] for row in rows],
        [row[1] for row in rows],
        links_filename_fwd=f"{path}.forward",
        links_filename_rev=f"{path}.backward",
    )
    return {"seconds": sum(os.times()[:4]) - start}


def highs(folder: str) -> dict[str, float]:
    """Solves each LP file in a folder, with presolving and without, and keeps the faster."""
    import highspy

    results = []
    for presolve in ("on", "off"):
        seconds = objective = 0.0
        for path in sorted(Path(folder).glob("*.lp")):
            solver = highspy.Highs()
            for name, value in (
                ("output_flag", False),
                ("threads", 1),
                ("mip_rel_gap", 0.0),
                ("presolve", presolve),
            ):
                solver.setOptionValue(name, value)
            solver.readModel(str(path))
            start = time.perf_counter()
            solver.run()
            seconds += time.perf_counter() - start
            objective += solver.getObjectiveValue()
        results.append({"seconds": seconds, "objective": objective})
    return min(results, key=lambda result: result["seconds"])


def maxent(path: str) -> dict[str, float]:
    """Trains logistic regression by L-BFGS with a prior of variance 1, to its default tolerance."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    items = [item for sequence in read_sequences(path) for item in sequence]
    matrix = DictVectorizer().fit_transform([dict.fromkeys(features, 1.0) for _, features in items])
    labels = [label for label, _ in items]
    model = LogisticRegression(C=1.0, fit_intercept=False, solver="lbfgs", max_iter=1000)
    start = time.perf_counter()
    model.fit(matrix, labels)
    seconds = time.perf_counter() - start
    loss = log_loss(labels, model.predict_proba(matrix), normalize=False)
    return {"seconds": seconds, "objective": float(loss + (model.coef_**2).sum() / 2)}


def crf(path: str) -> dict[str, float]:
    """Trains CRFsuite by L-BFGS with a prior of variance 1, to its default tolerance, then tags."""
    import pycrfsuite

    sequences = read_sequences(path)
    inputs = [pycrfsuite.ItemSequence([features for _, features in items]) for items in sequences]
    trainer = pycrfsuite.Trainer(
        "lbfgs", {"c1": 0.0, "c2": 0.5, "feature.possible_transitions": True}, verbose=False
    )
    for features, items in zip(inputs, sequences, strict=True):
        trainer.append(features, [label for label, _ in items])
    start = time.perf_counter()
    trainer.train(f"{path}.crfsuite")
    seconds = time.perf_counter() - start
    tagger = pycrfsuite.Tagger()
    tagger.open(f"{path}.crfsuite")
    passes = []
    for _ in range(3):
        start = time.perf_counter()
        for features in inputs:
            tagger.tag(features)
        passes.append(time.perf_counter() - start)
    return {
        "seconds": seconds,
        "objective": trainer.logparser.last_iteration["loss"],
        "tagging": min(passes),
    }


COMMANDS: dict[str, Callable[[str], dict[str, float]]] = {
    "spacy": spacy_pipelines,
    "package": package,
    "eflomal": eflomal_aligner,
    "highs": highs,
    "maxent": maxent,
    "crf": crf,
}

if __name__ == "__main__":
    print(json.dumps(COMMANDS[sys.argv[1]](sys.argv[2])))
