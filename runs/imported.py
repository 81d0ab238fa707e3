"""Models trained elsewhere. Like uploaded tables, they stay in memory and with their visitor."""

from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from boostscope.datasets import Column, Table
from boostscope.datasets.table import rows_from
from boostscope.engine.model_file import SavedModel, read_model_file
from boostscope.problem import Problem
from boostscope.runs import shelves
from boostscope.runs.upload_names import UPLOAD_PREFIX

MOST_FEATURES, MOST_CLASSES = 10_000, 100
LONGEST_TITLE = 60
# A node is held in its tree, in the forest, and as the tree's arrays.
BYTES_A_NODE, BYTES_A_TREE = 200, 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class ImportedModel(Table):
    """A table with the model's features and no rows, so that it is shelved and cached as one."""

    saved: SavedModel

    @property
    def other_bytes(self) -> int:
        model = self.saved.model
        return BYTES_A_NODE * len(model.forest.nodes) + BYTES_A_TREE * len(model.trees)


def shelf_of(visitor: str) -> str:
    """Apart from the visitor's tables, so that no page takes a model for one."""
    return f"{visitor}/models" if visitor else ""


def import_model(visitor: str, file_name: str, content: bytes) -> Table:
    saved = read_model_file(content)
    model = saved.model
    if model.feature_count > MOST_FEATURES or model.class_count > MOST_CLASSES:
        raise Problem(
            "model_import.problems.too_wide", features=MOST_FEATURES, classes=MOST_CLASSES
        )
    # Without names of their own, the library calls them f0, f1...
    names = saved.feature_names or [f"f{at}" for at in range(model.feature_count)]
    imported = ImportedModel(
        name=UPLOAD_PREFIX + sha256(content).hexdigest()[:16],
        title=file_name[-LONGEST_TITLE:],
        about="",
        features=tuple(Column(name, name, known_names(saved, at)) for at, name in enumerate(names)),
        target=Column("y", "y"),
        training=rows_from(np.empty((0, len(names) + 1))),
        objectives=(),
        saved=saved,
    )
    return shelves.shelve(shelf_of(visitor), imported)


def known_names(saved: SavedModel, feature: int) -> tuple[str, ...]:
    """The names of a feature's categories, unless the model's splits use codes beyond them."""
    names = saved.categories.get(feature, ())
    return names if names and fits(saved, feature, len(names)) else ()


def fits(saved: SavedModel, feature: int, categories: int) -> bool:
    """Whether every split on the feature can be put into words with this many categories."""
    model = saved.model
    nodes = model.forest.nodes
    splits = nodes[nodes["feature"] == feature]
    has_set = np.isnan(splits["threshold"])
    sets = splits[has_set & (splits["end"] > splits["start"])]
    is_named = (model.codes[sets["end"] - 1] < categories).all()
    return bool(is_named and (categories == 2 or has_set.all()))


def models_of(visitor: str) -> list[Table]:
    return shelves.uploads_of(shelf_of(visitor))


def model_named(name: str, visitor: str) -> ImportedModel:
    if name in [model.name for model in models_of(visitor)]:
        model = shelves.table_named(name, shelf_of(visitor))
        if isinstance(model, ImportedModel):
            return model
    raise Problem("model_import.problems.absent")
