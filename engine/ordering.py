"""Sorts float32 values as whole numbers, which is quicker, and keeps equal ones in their order."""

import numpy as np

from boostscope.engine.compiling import Array


def order_of_keys(keys: Array) -> Array:
    """A stable argsort of 32-bit integers: each is sorted with its position in the bits below."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF


def stable_order(values: Array) -> Array:
    """The positions of float32 values, by rising value. Missing values come last."""
    # Adding zero makes −0 and 0 the same.
    bits = np.where(np.isnan(values), np.float32("nan"), values + np.float32(0)).view(np.int32)
    return order_of_keys(bits ^ ((bits >> 31) & 0x7FFFFFFF))
