import json
import runpy
import sys
from pathlib import Path

from pyspark.sql import SparkSession


def test_the_example_gives_the_command_lines_records(cli, fixtures, pairs, tmp_path, monkeypatch):
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    table, output = str(tmp_path / "pairs.parquet"), tmp_path / "labelled"
    monkeypatch.setattr(sys, "argv", ["spark.py", table, str(output)])
    rows = [(number, *pair) for number, pair in enumerate([*pairs, pairs[0][::-1]], 1)]

    # Spark Connect offers less than classic Spark: it has no RDDs.
    builder = SparkSession.builder.remote("local[2]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.connect.grpc.binding.address", "127.0.0.1")
    with builder.getOrCreate() as spark:
        spark.createDataFrame(rows, "id int, zh string, en string").write.parquet(table)
        runpy.run_path(str(Path(__file__).parents[1] / "examples/spark.py"), run_name="__main__")

    lines = [
        line for part in output.glob("part-*") for line in part.read_text("utf-8").splitlines()
    ]
    *labelled, failed = sorted(lines, key=lambda line: int(json.loads(line)["id"]))
    assert labelled == cli("label", fixtures / "pairs.tsv").splitlines()
    assert "other way round" in json.loads(failed)["error"]
