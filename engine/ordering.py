"""Sorts float32 values as whole numbers, which is quicker, and keeps equal ones in their order."""

import numpy as np

from boostscope.engine.compiling import Array


def stable_order(values: Array) -> Array:
    """The positions of float32 values, by rising value. Missing values come last."""
    # Adding zero makes −0 and 0 the same.
    bits = np.where(np.isnan(values), np.float32("nan"), values + np.float32(0)).view(np.int32)
    keys = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64)
    keys <<= 32
    keys |= np.arange(len(keys))  # Each value carries its position along, in the lower half.
    keys.sort()
    keys &= 0xFFFFFFFF
    return keys
