"""A table as a file of its own, in CSV or Parquet."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from forethought.exports.cells import lines
from forethought.exports.columns import COLUMNS

_ROW_GROUP_BYTES = 16_000_000


class Table(NamedTuple):
    name: str
    columns: list[str]
    chunks: Iterable[Sequence[Sequence[Any]]]


def write_csv(table: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(table.columns) + "\n")
        file.writelines(lines(table.columns, rows) for rows in table.chunks)


def write_parquet(table: Table, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    types = {
        "text": pa.string(),
        "integer": pa.int64(),
        "number": pa.float64(),
        "boolean": pa.bool_(),
        "time": pa.timestamp("us", "UTC"),
    }
    schema = pa.schema((name, types[COLUMNS[name].kind]) for name in table.columns)
    group, n_bytes = [], 0
    with parquet.ParquetWriter(path, schema) as writer:
        # A row group for every chunk would make the file large and slow to read.
        for rows in table.chunks:
            group.append(pa.record_batch(list(zip(*rows, strict=True)), schema=schema))
            n_bytes += group[-1].nbytes
            if n_bytes > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, n_bytes = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))
