"""Two processor instructions that numba does not offer. Neither changes any result."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [offset])


def _add_pair(_typing: Any, cells: Any, _cell: Any, _g: Any, _h: Any) -> Any:
    """`cells[cell] += g, h` as one addition, on a float64 array of cells × 2."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        array, cell, g, h = arguments
        both = ir.VectorType(ir.DoubleType(), 2)
        pair = ir.Constant(both, ir.Undefined)
        for lane, value in enumerate((g, h)):
            pair = builder.insert_element(pair, value, cgutils.int32_t(lane))
        address = _address(context, builder, cells, array, builder.add(cell, cell))
        address = builder.bitcast(address, both.as_pointer())
        builder.store(builder.fadd(builder.load(address, align=8), pair), address, align=8)

    return types.void(cells, types.intp, types.float64, types.float64), generate


def _prefetch(_typing: Any, values: Any, _offset: Any) -> Any:
    """Starts loading `values.flat[offset]` into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, values, *arguments), cgutils.voidptr_t)
        number = cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        instruction = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = number(0), number(3), number(1)
        builder.call(instruction, [address, for_reading, keep_close, is_data])

    return types.void(values, types.intp), generate


add_pair = intrinsic(_add_pair)
prefetch = intrinsic(_prefetch)
