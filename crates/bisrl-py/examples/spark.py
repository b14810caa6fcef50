"""Labels a table of pairs with PySpark.

    spark-submit spark.py pairs.parquet labelled

The table has the columns `id`, `zh` and `en`. The folder `labelled` gets the records of
`bisrl label` as JSON Lines. It runs on classic Spark and under Spark Connect. Every executor needs
the packages bisrl, pandas and pyarrow.
"""

import sys
from collections.abc import Iterable, Iterator

from pyarrow import RecordBatch  # type: ignore[import-untyped]
from pyspark.sql import DataFrame, SparkSession

import bisrl


def label(table: DataFrame, labeler: bisrl.Labeler) -> DataFrame:
    """A table with the column `record`. A pair that fails gives an error record."""

    def label_batches(batches: Iterable[RecordBatch]) -> Iterator[RecordBatch]:
        for batch in batches:
            # Spark already runs a task on each core.
            results = labeler.label_many(batch.to_pylist(), threads=1, errors="record")
            yield RecordBatch.from_pydict({"record": [result.to_json() for result in results]})

    return table.select("id", "zh", "en").mapInArrow(label_batches, "record string")


if __name__ == "__main__":
    source, destination = sys.argv[1:]
    spark = SparkSession.builder.appName("bisrl").getOrCreate()
    label(spark.read.parquet(source), bisrl.Labeler()).write.text(destination)
