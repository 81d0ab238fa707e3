"""Opens the bytes of a saved XGBoost model, JSON or UBJSON, with the names that it holds."""

import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from boostscope.engine.fields import array, field
from boostscope.engine.model import Model
from boostscope.engine.reading import read_model
from boostscope.engine.ubjson import MOST_ITEMS, is_ubjson, read_ubjson
from boostscope.problem import Problem

PICKLE_OPENINGS = (*(bytes([0x80, protocol]) for protocol in range(2, 6)), b"ccopy_reg\n")
MOST_CATEGORIES = 100_000


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    # Empty if the model was trained on bare arrays.
    feature_names: tuple[str, ...]
    # By categorical feature, what its codes stand for. Before 3.1 the library saved no names.
    categories: dict[int, tuple[str, ...]]


def _document(content: bytes) -> Any:
    if not content.strip():
        raise Problem("engine.file_empty")
    # Loading a pickle would run whatever code it holds.
    if content.startswith(PICKLE_OPENINGS):
        raise Problem("engine.file_pickle")
    if is_ubjson(content):
        return read_ubjson(content)
    if content.count(b"[") + content.count(b"{") > MOST_ITEMS:
        raise Problem("engine.file_too_many_parts")
    try:
        # Unlike stricter parsers, it takes the NaN and -Infinity that the library writes.
        return json.loads(content)
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise Problem("engine.file_not_a_model") from None
        is_unclosed = error.doc.count("{") > error.doc.count("}")
        raise Problem("engine.file_cut_off" if is_unclosed else "engine.file_damaged") from None
    except (ValueError, RecursionError):
        raise Problem("engine.file_not_a_model") from None


def _texts(learner: dict[str, Any], name: str, length: int) -> tuple[str, ...]:
    texts = field(learner, name, list) if name in learner else []
    if len(texts) not in (0, length) or not all(isinstance(text, str) for text in texts):
        raise Problem("engine.model_field", name=name)
    # JSON can spell half of a character, which could not be sent on.
    return tuple(text.encode(errors="replace").decode() for text in texts)


def _category_names(encoding: Any, is_before_3_4: bool) -> tuple[str, ...]:
    """Whole numbers, or one run of UTF-8 with the offsets that part it into words."""
    values = array(encoding, "values", None, np.int64)
    offsets = array(encoding, "offsets", None, np.int64) if "offsets" in encoding else None
    if len(values if offsets is None else offsets) > MOST_CATEGORIES:
        raise Problem("engine.file_too_many_parts")
    if offsets is None:
        return tuple(map(str, values.tolist()))
    if (np.diff(offsets, prepend=0) < 0).any():
        raise Problem("engine.model_field", name="offsets")
    letters = values.astype(np.uint8).tobytes()
    if is_before_3_4 and not letters.isascii():
        return ()  # Those releases count characters for bytes, and so cut the last names off.
    return tuple(letters[a:b].decode(errors="replace") for a, b in pairwise(offsets.tolist()))


def _categories(document: dict[str, Any], model: Model) -> dict[int, tuple[str, ...]]:
    learner = document["learner"]
    kinds = _texts(learner, "feature_types", model.feature_count)
    nodes = model.forest.nodes
    features = {at for at, kind in enumerate(kinds) if kind == "c"}
    features |= set(nodes["feature"][np.isnan(nodes["threshold"])].tolist())
    booster = learner["gradient_booster"]
    body = (booster["gbtree"] if booster["name"] == "dart" else booster)["model"]
    encodings = field(body["cats"], "enc", list) if "cats" in body else []
    if len(encodings) not in (0, model.feature_count):
        raise Problem("engine.model_field", name="enc")
    is_old = bool(encodings) and array(document, "version", 3, np.int64).tolist() < [3, 4]
    return {
        at: _category_names(encodings[at], is_old) if encodings else () for at in sorted(features)
    }


def read_model_file(content: bytes) -> SavedModel:
    document = _document(content)
    if not isinstance(document, dict) or "learner" not in document:
        raise Problem("engine.file_not_a_model")
    model, learner = read_model(document), document["learner"]
    names = _texts(learner, "feature_names", model.feature_count)
    return SavedModel(model, names, _categories(document, model))
