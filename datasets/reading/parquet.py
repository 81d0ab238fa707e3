"""Reads a Parquet file, whose footer gives its size before any column is unpacked."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from boostscope.datasets.limits import check_outline, check_unpacked_size
from boostscope.datasets.reading.source import MOST_TEXT_MEGABYTES, Note, Source, listed
from boostscope.problem import Problem


def read_parquet(data: bytes) -> Source:
    try:
        footer = parquet.read_metadata(pa.BufferReader(data))
        groups = [footer.row_group(number) for number in range(footer.num_row_groups)]
        check_outline(sum(group.num_rows for group in groups), footer.num_columns)
        check_unpacked_size(sum(group.total_byte_size for group in groups))
        fields = list(footer.schema.to_arrow_schema())
        # One long text can stand in every row, so texts stay packed until their size is known.
        names = list(dict.fromkeys(field.name for field in fields if is_plain(field.type)))
        file = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=names, pre_buffer=False)
        # Arrow's own threads would let go of `data` only later, which can crash Python 3.13.0.
        table = file.read(names, use_threads=False)
        check_unpacked_size(sum(map(size_of_texts, table.columns)), MOST_TEXT_MEGABYTES)
        table.validate(full=True)
        source = Source("parquet", list(map(as_cells, table.columns)), table.column_names)
    except (pa.ArrowException, OSError, KeyError, UnicodeError):
        raise Problem("reading.problems.damaged_parquet") from None
    if nested := [field.name for field in fields if not is_plain(field.type)]:
        source.notes.append(Note("reading.notes.nested", columns=listed(nested)))
    return source


def is_plain(kind: pa.DataType) -> bool:
    is_packed = pa.types.is_nested(kind) or pa.types.is_fixed_size_binary(kind)
    return not (is_packed or isinstance(kind, pa.BaseExtensionType))


def size_of_texts(column: pa.ChunkedArray) -> int:
    return sum(
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
        for chunk in column.chunks
        if pa.types.is_dictionary(chunk.type)
    )


def as_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_duration(column.type):
        return column.cast(pa.int64())
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    return column.cast(pa.string())
