"""Training from blocks on disk grows the in-memory trees, within its memory, and leaves nothing."""

import subprocess
import sys
import tempfile
import threading
import tracemalloc
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from boostscope import engine
from boostscope.engine.packing import Packer
from boostscope.problem import Problem
from support.library import trained
from support.random_tables import OBJECTIVES, awkward_data, random_params, smooth_data

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="lists open files through /proc")
DEFAULTS = engine.Params()


def chunks_of(data, count=4):
    ends = np.sort(np.random.default_rng(0).integers(data.row_count + 1, size=count - 1))
    parts = data.X, data.y, data.weights, data.queries
    return lambda: (
        tuple(part if part is None else part[start:end] for part in parts)
        for start, end in pairwise([0, *ends, data.row_count])
    )


def assert_same_as_in_memory(data, disk, params, rounds=3):
    ours, expected = trained(disk, params, rounds), trained(data, params, rounds, cuts=disk.cuts)
    assert ours.model.to_xgboost() == expected.model.to_xgboost()
    assert_array_equal(ours.booster.margins, expected.booster.margins)


def held_in(folder, process="self"):
    """The files in a folder, and those without a name that a process holds open there."""
    held = list(folder.iterdir())
    for link in Path(f"/proc/{process}/fd").glob("*"):
        with suppress(FileNotFoundError):
            held += [link] * (link.readlink().parent == folder)
    return held


def prefetchers():
    return [thread for thread in threading.enumerate() if "prefetch" in thread.name]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_it_grows_the_in_memory_trees(objective):
    for seed in range(10):
        data = awkward_data(seed, objective)
        draws = {"subsample": 0.7, "colsample_bynode": 0.6} if seed % 3 == 0 else {}
        params = random_params(seed, objective, "hist", **draws)
        with engine.DiskData(chunks_of(data), memory=3000, prefetch=seed % 2 == 0) as disk:
            assert_same_as_in_memory(data, disk, params)
            # The sketch has room for every value of so short a table, so it finds the usual cuts.
            usual = trained(data, params, 1).model.to_xgboost()
            assert trained(disk, params, 1).model.to_xgboost() == usual


@pytest.mark.parametrize(("compress", "prefetch", "shards"), [*product([0, 1], [0, 1], [1, 3])])
def test_each_idea_can_be_turned_off(compress, prefetch, shards, tmp_path, monkeypatch):
    monkeypatch.setattr("boostscope.engine.threads.CELLS_PER_THREAD", 100)
    data = smooth_data(0, rows=3000, features=30, missing=0.6)
    options = {
        "compress": compress,
        "prefetch": prefetch,
        "folders": [tmp_path] * shards,
        "memory": 80_000 * (1 + shards),
    }
    with engine.DiskData(chunks_of(data), **options) as disk:
        assert disk.block_count > 2 * shards == 2 * np.count_nonzero(disk.disk_bytes)
        assert (sum(disk.disk_bytes) < disk.binned_bytes) == compress
        assert [bool(prefetchers()) for _ in disk.blocks()] == [prefetch] * disk.block_count
        assert_same_as_in_memory(data, disk, engine.Params(nthread=shards))


@pytest.mark.parametrize("most_bytes", [1, 4_000_000])
def test_a_wide_and_deep_tree_takes_several_passes_a_level(most_bytes, monkeypatch):
    monkeypatch.setattr("boostscope.engine.hist_search.MOST_BYTES", most_bytes)
    data = smooth_data(1, rows=400, features=150, missing=0.1)
    with engine.DiskData(chunks_of(data), memory=300_000) as disk:
        assert_same_as_in_memory(data, disk, engine.Params(max_depth=0, colsample_bynode=0.5), 1)


@pytest.mark.parametrize("size", [2, 5, 128, 256, 257, 65_536])
@pytest.mark.parametrize("count", [1, 8192, 50_001])
def test_packing_loses_nothing(size, count):
    code = np.dtype("u1" if size <= 256 else "u2")
    packer, random = Packer(code, size), np.random.default_rng(0)
    varied = random.integers(size, size=count).astype(code)
    sizes = []
    for codes in (varied, varied * (random.random(count) < 0.003)):
        form, content = packer.pack(codes)
        assert_array_equal(packer.unpack(form, content, count, packer.room(count + 99)), codes)
        sizes.append(len(content))
    assert sizes[0] <= min(varied.nbytes, (count + 511) * np.ceil(np.log2(size)) / 8)
    assert count == 1 or sizes[1] <= sizes[0] / 2


def test_the_sketch_of_a_long_table_gives_even_bins():
    data = smooth_data(0, rows=40_000, features=3, weighted=True)
    with engine.DiskData(chunks_of(data), memory=200_000, max_bin=32) as disk:
        assert disk.block_count > 8
        for column, cuts in zip(data.X.T, disk.cuts, strict=True):
            shares = (column < cuts[:, None]) @ data.weights / data.weights.sum()
            assert abs(shares - np.arange(1, 33) / 32).max() < 0.5 / 32
        assert_same_as_in_memory(data, disk, engine.Params(max_bin=32))


def test_given_cuts_and_early_stopping():
    data, held_out, cuts = smooth_data(0), smooth_data(1), [[-1, 0, 1, 9]] * 5
    options = {"held_out": held_out, "early_stopping_rounds": 2}
    with engine.DiskData(chunks_of(data), memory=20_000, cuts=cuts) as disk:
        ours = trained(disk, DEFAULTS, 99, **options)
    assert ours.stopped_early
    expected = trained(data, DEFAULTS, 99, cuts=cuts, **options)
    assert_array_equal(ours.curve(held_out=True), expected.curve(held_out=True))


def test_it_stays_within_its_memory():
    rows, features, memory = 30_000, 200, 2_400_000  # As float32, ten times as much.
    X = smooth_data(0, rows=500, features=features, missing=0.7).X
    cuts, params = [np.linspace(-3, 3, 256)] * features, engine.Params(max_depth=1)

    def peak(chunk_count):
        tracemalloc.start()
        with engine.DiskData(
            lambda: [(X, X[:, 0] > 0)] * chunk_count, memory=memory, cuts=cuts
        ) as disk:
            for _ in disk.blocks():
                pass
            reading = tracemalloc.get_traced_memory()[1]
            trained(disk, params, 1)
        training = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return reading, training

    peak(1)  # Loads the kernels.
    fixed, (reading, training) = peak(1)[1], peak(rows // 500)
    edges = 3 * features * 257 * 4
    assert reading < memory + edges + 12 * rows
    assert training < memory + fixed + 40 * rows


@linux_only
def test_closing_frees_the_disk(tmp_path):
    data = smooth_data(0)
    with engine.DiskData(chunks_of(data), folders=tmp_path) as disk:
        training = trained(disk, DEFAULTS, 2)
        assert len(held_in(tmp_path)) == 1
    assert not held_in(tmp_path)
    with pytest.raises(Problem, match="closed"):
        training.extend_to(3)
    assert training.model.predict(data.X).shape == (300,)


@linux_only
def test_a_full_disk_is_named_and_cleared(tmp_path, monkeypatch):
    roomy, full, opened = tmp_path, tmp_path / "full", []

    def temporary_file(dir, real=tempfile.TemporaryFile, **options):
        opened.append(Path("/dev/full").open("r+b") if dir == full else real(dir=dir, **options))  # noqa: SIM115
        return opened[-1]

    monkeypatch.setattr(tempfile, "TemporaryFile", temporary_file)
    with pytest.raises(Problem, match=r"full cannot hold .* No space left"):
        engine.DiskData(chunks_of(smooth_data(0)), memory=3000, folders=[roomy, full])
    assert [file.closed for file in opened] == [True, True]
    assert not held_in(roomy)


@linux_only
def test_stopping_while_it_writes_leaves_nothing(tmp_path):
    data, readings = smooth_data(0), []

    def chunks():
        readings.append(None)
        yield data.X, data.y
        if len(readings) == 2:
            assert held_in(tmp_path)[0].stat().st_size > 0
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        engine.DiskData(chunks, memory=3000, folders=tmp_path)
    assert stop.traceback  # It still refers to the half-made table.
    assert not held_in(tmp_path)


def test_stopping_in_a_pass_ends_its_threads_and_loses_no_round(monkeypatch):
    data = smooth_data(0)
    with engine.DiskData(chunks_of(data), memory=3000) as disk:
        training, real, calls = trained(disk, DEFAULTS, 1), engine.out_of_core.add_span_leaves, []

        def stops_once(*arguments):
            calls.append(None)
            if len(calls) == 3:  # Two blocks' margins have moved already.
                raise KeyboardInterrupt
            return real(*arguments)

        monkeypatch.setattr(engine.out_of_core, "add_span_leaves", stops_once)
        with pytest.raises(KeyboardInterrupt) as stop:
            training.extend_to(3)
        assert stop.traceback
        assert (training.rounds, prefetchers()) == (1, [])
        training.extend_to(3)
    assert training.model.to_xgboost() == trained(data, DEFAULTS, 3).model.to_xgboost()


@linux_only
def test_a_killed_process_leaves_nothing(tmp_path):
    code = (
        "import sys; from boostscope import engine;"
        "disk = engine.DiskData(lambda: [([[1], [2]], [1, 2])], folders=sys.argv[1]);"
        "print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) as process:
        process.stdout.readline()
        assert len(held_in(tmp_path, process.pid)) == 1
        process.kill()
    assert not held_in(tmp_path, process.pid)


def readings(*tables):
    """Chunks that give another table each time."""
    return iter(tables).__next__


ONE = [[1], [2]], [0, 1]


@pytest.mark.parametrize(
    ("chunks", "options", "words"),
    [
        ([ONE], {}, "must be a function"),
        (lambda: [np.ones((2, 2))], {}, "as tuples"),
        (list, {}, "0 rows"),
        (lambda: [(np.empty((2, 0)), [0, 1])], {}, "0 columns"),
        (lambda: [ONE, ([[1], [np.inf]], [0, 1])], {}, "chunk 2: .* row 2, column 1"),
        (lambda: [ONE, ([[1]], [np.nan])], {}, "chunk 2: Row 1 has no label"),
        (lambda: [ONE, ([[1, 2]], [0])], {}, "Chunk 2"),
        (lambda: [ONE, (*ONE, [1, 1])], {}, "Chunk 2"),
        (lambda: [(*ONE, [0, 0])], {}, "Every weight"),
        (readings([ONE], []), {}, "second reading"),
        (readings([ONE], [ONE, ONE]), {}, "second reading"),
        (readings([ONE], [([[2], [1]], [1, 0])]), {}, "second reading"),
        (readings([ONE], [([[1], [np.nan]], [0, 1])]), {}, "second reading"),
        (readings([ONE], [([[1, 1], [2, 2]], [0, 1])]), {}, "second reading"),
        (lambda: [ONE], {"memory": 10}, "memory must be at least 16"),
        (lambda: [ONE], {"cuts": [[2, 1]]}, "rising"),
        (lambda: [ONE], {"folders": "no such folder"}, "no such folder cannot hold"),
    ],
)
def test_bad_chunks_are_named(chunks, options, words):
    with pytest.raises(Problem, match=words):
        engine.DiskData(chunks, **options)


def test_what_needs_the_features_is_refused():
    with engine.DiskData(lambda: [ONE]) as disk:
        for name, value in [
            ("tree_method", "exact"),
            ("booster", "dart"),
            ("rate_drop", 0.5),
            ("one_drop", True),
            ("leaf_method", "line_search"),
            ("max_bin", 16),
        ]:
            with pytest.raises(Problem, match=f"needs {name} .*, not {value}"):
                engine.Training(disk, engine.Params(**{name: value}))
        training = trained(disk, DEFAULTS, 1)
        for call in (
            training.curve,
            lambda: engine.Replay(training, 0),
            lambda: engine.Training(disk, choices={(0, 0): {"": engine.HandLeaf()}}),
            lambda: engine.Training(engine.Data(*ONE), held_out=disk),
        ):
            with pytest.raises(Problem, match="keeps them on disk"):
                call()


def test_blocks_go_to_the_cache_folder_by_default(tmp_path, monkeypatch):
    monkeypatch.setattr("boostscope.engine.disk_data.USER_CACHE", tmp_path)
    with engine.DiskData(chunks_of(smooth_data(0))) as disk:
        assert [shard.folder for shard in disk.store.shards] == [tmp_path]
