"""Labels a table of pairs with PySpark.

    spark-submit spark.py pairs.parquet labelled

The table has the columns `id`, `zh` and `en`. The folder `labelled` gets the records of
`bisrl label` as JSON Lines. Every executor needs the package bisrl.
"""

import sys
from collections.abc import Iterable, Iterator

from pyspark.sql import DataFrame, Row, SparkSession

import bisrl


def label(table: DataFrame, labeler: bisrl.Labeler) -> DataFrame:
    """A table with the column `record`. A pair that fails gives an error record."""

    def label_partition(rows: Iterable[Row]) -> Iterator[tuple[str]]:
        pairs = ({"id": row.id, "zh": row.zh, "en": row.en} for row in rows)
        # Spark already runs a task on each core.
        for result in labeler.label_many(pairs, threads=1, errors="record"):
            yield (result.to_json(),)

    return table.rdd.mapPartitions(label_partition).toDF("record string")


if __name__ == "__main__":
    source, destination = sys.argv[1:]
    spark = SparkSession.builder.appName("bisrl").getOrCreate()
    label(spark.read.parquet(source), bisrl.Labeler()).write.text(destination)
