"""Tells a file's format by its content, and hands it to that format's reader."""

import codecs
import re

import chardet

from boostscope.datasets.choices import ENCODINGS, Choices
from boostscope.datasets.limits import check_file_size
from boostscope.datasets.reading import arff, delimited, libsvm
from boostscope.datasets.reading.source import Note, Progress, Source, shortened
from boostscope.problem import Problem

ZIP, OLD_OFFICE, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
PICKLE = re.compile(rb"\x80[\x02-\x05]")
MARKUP = re.compile(rb"\s*(\{\s*[\"}]|\[\s*[\[{\]]|<[?!]|<(html|table|svg)\b|%PDF|\{\\rtf)", re.I)
CONTROL_CHARACTERS = bytes(set(range(32)) - set(b"\t\n\r\f\x1a\x1b"))
SAMPLE_BYTES = 65_536
# Rare, and on a few accents no different from Western European text. They can still be chosen.
LOOK_ALIKES = ("cp1257",)


def open_source(
    data: bytes, name: str, choices: Choices, progress: Progress = lambda _: None
) -> Source:
    check_file_size(len(data))
    # The libraries for packed formats are slow to import, and most files are text.
    if data.startswith((ZIP, OLD_OFFICE)):
        from boostscope.datasets.reading.workbook import read_workbook

        return read_workbook(data, data.startswith(OLD_OFFICE), choices.sheet, progress)
    if data.startswith(PARQUET) and not data[4:5].isalnum():
        from boostscope.datasets.reading.parquet import read_parquet

        return read_parquet(data)
    if PICKLE.match(data):
        raise Problem("reading.problems.pickle")

    encoding = choices.encoding or detected_encoding(data)
    source = read_text(as_utf8(data, encoding), name, choices, progress)
    source.encoding = encoding
    if not encoding.startswith("utf") and not choices.encoding:
        source.notes.insert(0, Note("reading.notes.encoding", encoding=encoding))
    return source


def detected_encoding(data: bytes) -> str:
    # Plain letters and digits fit nearly any encoding, so the sample starts near the first others.
    blocks = range(0, len(data), SAMPLE_BYTES // 2)
    start = next((at for at in blocks if not data[at : at + blocks.step].isascii()), 0)
    found = chardet.detect(
        data[start : start + SAMPLE_BYTES],
        include_encodings=("ascii", *ENCODINGS),
        exclude_encodings=LOOK_ALIKES,
        compat_names=False,
        no_match_encoding="utf-8",
    )["encoding"]
    if found is None:
        raise Problem("reading.problems.binary")
    return codecs.lookup(found).name.replace("ascii", "utf-8")


def as_utf8(data: bytes, encoding: str) -> bytes:
    if encoding == "utf-8" and data.isascii():
        return data
    try:
        return data.decode(encoding).lstrip("\ufeff").encode()
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Problem("reading.problems.undecodable", encoding=encoding, line=line) from None
    except (LookupError, ValueError):
        raise Problem("reading.problems.unknown_encoding", encoding=shortened(encoding)) from None


def read_text(data: bytes, name: str, choices: Choices, progress: Progress) -> Source:
    head = data[:SAMPLE_BYTES]
    if not data or data.isspace():
        raise Problem("reading.problems.empty")
    if len(head.translate(None, CONTROL_CHARACTERS)) < 0.95 * len(head):
        raise Problem("reading.problems.binary")
    if MARKUP.match(head):
        raise Problem("reading.problems.not_a_table")
    if name.lower().endswith((".xlsx", ".parquet")):
        raise Problem("reading.problems.misnamed")
    if arff.HEADER.search(head):
        return arff.read_arff(data.decode(), progress)
    if libsvm.is_libsvm(head):
        return libsvm.read_libsvm(data)
    return delimited.read_delimited(data, choices.separator, progress)
