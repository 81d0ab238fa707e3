"""Processor instructions that numba does not offer. None of them changes any result.

A *pair* is a g and an h side by side in one register, so that one instruction adds both. In a
kernel, `pair_at(array, i)` reads pair i of an array as float64, `put_pair` writes it, `add_pairs`
adds two, and `no_pair()` is (0, 0). The rest of the engine can be read without this file.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

TWO_DOUBLES = ir.VectorType(ir.DoubleType(), 2)


class _PairType(types.Type):  # type: ignore[misc]
    pass


PAIR = _PairType("pair")
register_model(_PairType)(lambda manager, kind: models.PrimitiveModel(manager, kind, TWO_DOUBLES))


def _start(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    return builder.gep(_start(context, builder, kind, array), [offset])


def _pair_address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    both = ir.VectorType(ir.FloatType(), 2) if kind.dtype == types.float32 else TWO_DOUBLES
    first = _start(context, builder, kind, array)
    return builder.gep(builder.bitcast(first, both.as_pointer()), [index])


def _no_pair(_typing: Any) -> Any:
    return PAIR(), lambda *_: ir.Constant(TWO_DOUBLES, [0.0, 0.0])


def _pair_at(_typing: Any, array: Any, _index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pair = builder.load(_pair_address(context, builder, array, *arguments), align=4)
        return builder.fpext(pair, TWO_DOUBLES) if array.dtype == types.float32 else pair

    return PAIR(array, types.intp), generate


def _put_pair(_typing: Any, array: Any, _index: Any, _pair: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pair_address(context, builder, array, *arguments[:2]), align=8)

    return types.void(array, types.intp, PAIR), generate


def _add(_typing: Any, _one: Any, _other: Any) -> Any:
    return PAIR(PAIR, PAIR), lambda _context, builder, _signature, pairs: builder.fadd(*pairs)


def _prefetch(_typing: Any, array: Any, _offset: Any) -> Any:
    """Starts loading `array.flat[offset]` into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *arguments), cgutils.voidptr_t)
        number = cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        instruction = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = number(0), number(3), number(1)
        builder.call(instruction, [address, for_reading, keep_close, is_data])

    return types.void(array, types.intp), generate


def _settle(_typing: Any) -> Any:
    """Waits some nanoseconds, after which memory is read afresh, with other threads' writes."""

    def generate(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> None:
        builder.fence("seq_cst")

    return types.void(), generate


def _raise_to(_typing: Any, array: Any, _value: Any) -> Any:
    """Raises `array[0]` to a value. Of the threads that try, only the one that did gets True."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, value = _start(context, builder, array, arguments[0]), arguments[1]
        return builder.icmp_signed("<", builder.atomic_rmw("max", address, value, "seq_cst"), value)

    return types.boolean(array, types.int64), generate


def _count_up(_typing: Any, array: Any) -> Any:
    """Adds 1 to `array[0]` and returns the sum. No two threads get the same."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, one = _start(context, builder, array, *arguments), ir.IntType(64)(1)
        return builder.add(builder.atomic_rmw("add", address, one, "seq_cst"), one)

    return types.int64(array), generate


count_up = intrinsic(_count_up)
raise_to = intrinsic(_raise_to)
settle = intrinsic(_settle)
no_pair = intrinsic(_no_pair)
pair_at = intrinsic(_pair_at)
put_pair = intrinsic(_put_pair)
add_pairs = intrinsic(_add)
prefetch = intrinsic(_prefetch)
