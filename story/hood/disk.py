"""Out of core: blocks of bin numbers, compressed, dealt over folders, and read ahead."""

from functools import partial

import lz4.block
import numpy as np

from boostscope.engine.disk_data import DiskData
from boostscope.engine.packing import WORTHWHILE_SHARE, Packer
from boostscope.engine.shards import BlockStore
from boostscope.story.hood.dozen import HOURS, Dozen, Pictures, picture
from boostscope.story.hood.histograms import Binned
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import Strips
from boostscope.story.numbers import show
from boostscope.story.panels import Cells, Grid
from boostscope.story.scene import Scene
from boostscope.wording import text

BLOCKS, FOLDERS = 4, 2
BINNING = Quote(DiskData._write_blocks, "block.fill(", "self.store.write(", ["block.fill("])
COMPRESSING = Quote(Packer.pack, "squeezed =", "return form", ["lz4.block"])
SHARDING = Quote(BlockStore.write, "shard = self", "self.blocks.append", ["shard = self"])
PREFETCHING = Quote(BlockStore.stream, "While the caller", "yield coming", ["coming.append"])


def blocks_of(dozen: Dozen) -> list[list[int]]:
    return [block.tolist() for block in np.array_split(dozen.rows, BLOCKS)]


def block_names() -> list[str]:
    return [text("hood.block", number=number) for number in range(1, BLOCKS + 1)]


def codes(binned: Binned, rows: list[int], feature: int = HOURS) -> list[str]:
    return [str(code) for code in binned.bins.by_feature[feature, rows]]


def block_grid(dozen: Dozen, binned: Binned, chosen: list[int]) -> Grid:
    numbers = [str(number) for number, rows in enumerate(blocks_of(dozen), start=1) for _ in rows]
    more = (
        Cells(text("hood.bin"), codes(binned, dozen.rows)),
        Cells(text("hood.block_heading"), numbers),
    )
    return dozen.grid(*more, role=["chosen" if row in chosen else "ink" for row in dozen.rows])


def bins(dozen: Dozen) -> Scene:
    binned, rows = Binned(dozen), dozen.rows
    strips = Strips(text("hood.to_bins"), text("hood.question_mark"))
    dozen.draw_rows(strips, 1, ["row", "value"], rows)
    strips.threads((2, 4), rows, rows, rows=rows)
    strips.cells(4, text("hood.bin"), codes(binned, rows), "chosen", rows)
    strips.groups((1, 4), 0, block_names())
    values = {
        "cells": dozen.training.data.X.size,
        "wide": dozen.training.data.X.nbytes,
        "narrow": binned.bins.by_feature.nbytes,
    }
    return picture("bins", values, strips, block_grid(dozen, binned, []), BINNING)


def compress(dozen: Dozen) -> Scene:
    binned, rows = Binned(dozen), dozen.rows
    strips, first = Strips(text("hood.block_bytes")), blocks_of(dozen)[0]
    dozen.draw_rows(strips, 1, ["row"], rows, ["faint"] * len(rows))
    for feature, column in enumerate(dozen.table.features):
        roles = ["chosen" if row in first else "muted" for row in rows]
        strips.cells(2 + feature, column.name, codes(binned, rows, feature), roles, rows)
    strips.groups((1, 4), 0, block_names())
    plain = binned.bins.by_feature[:, first].T.tobytes()
    values = {
        "plain": len(plain),
        "packed": len(lz4.block.compress(plain)),
        "share": show(WORTHWHILE_SHARE),
    }
    return picture("compress", values, strips, block_grid(dozen, binned, first), COMPRESSING)


def folder_strips(
    dozen: Dozen, binned: Binned, title: str, roles: list[str], lane: float
) -> Strips:
    strips = Strips(title)
    for index, rows in enumerate(blocks_of(dozen)):
        folder = index % FOLDERS
        name = text("hood.folder", number=folder + 1) if index < FOLDERS else ""
        strips.cells(lane + folder, name, codes(binned, rows), roles[index], rows, slots=rows)
    return strips


def shard(dozen: Dozen) -> Scene:
    binned = Binned(dozen)
    strips = folder_strips(dozen, binned, text("hood.on_disk"), ["chosen"] * BLOCKS, lane=3)
    dozen.draw_rows(strips, 1, ["row"], dozen.rows)
    strips.groups((1, 1), 0, block_names())
    for index, rows in enumerate(blocks_of(dozen)):
        strips.threads((1, 3 + index % FOLDERS), rows, rows, rows=rows)
    values = {
        f"folder_{folder + 1}": ", ".join(map(str, range(folder + 1, BLOCKS + 1, FOLDERS)))
        for folder in range(FOLDERS)
    }
    return picture("shard", values, strips, block_grid(dozen, binned, []), SHARDING)


def stream(dozen: Dozen, number: int) -> Scene:
    binned, blocks = Binned(dozen), blocks_of(dozen)
    # While one block is in use, one more is on its way from each folder.
    states = (
        ["done"] * (number - 1) + ["in_use"] + ["coming"] * FOLDERS + ["still_on_disk"] * BLOCKS
    )
    looks = {"in_use": "chosen", "coming": "muted"}
    roles = [looks.get(state, "faint") for state in states]
    strips = folder_strips(dozen, binned, text("hood.one_pass"), roles, lane=1)
    strips.caption = text("hood.g_and_h")
    strips.groups((1, 2), 0, [text(f"hood.{state}") for state in states[:BLOCKS]])
    rows = blocks[number - 1]
    before, own, after = (
        binned.histogram(np.array(part))
        for part in (dozen.rows[: rows[0]], rows, dozen.rows[: rows[-1] + 1])
    )
    binned.name_bins(strips, 3.5)
    binned.draw(strips, 4.4, text("hood.so_far"), after, "chosen")
    changed = int(np.argmax(own["h"]))
    values = {"number": str(number), "index": str(changed)}
    values |= {
        name: show(cells["g"][changed])
        for name, cells in (("before", before), ("own", own), ("after", after))
    }
    name = "streamed" if number == BLOCKS else "stream"
    return picture(name, values, strips, block_grid(dozen, binned, rows), PREFETCHING)


PICTURES: Pictures = {
    "bins": bins,
    "compress": compress,
    "shard": shard,
    **{f"block-{number}": partial(stream, number=number) for number in range(1, BLOCKS + 1)},
}
