"""The compiled loops behind `spectrum.py`, which explains the method and lays out their arrays.

A set of teams is a bit mask, and its rank is its place among the masks with as many bits. An order's *margin*
is the wins that agree with it less those that do not, and a set's *reach* is the best margin of its orders.
Margins go in steps of two from −reach to reach, and a margin and its negative are equally common.

A set's row is its reach, then `overhang` counts below margin 0, then the counts from margin 0 (or 1) upwards.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

#: Rows are a few dozen numbers long, too short for the compiler's own vectoriser to pay off. The two innermost
#: loops are therefore written on vectors of this many numbers, which LLVM maps to whatever the processor has.
LANES = 16


class _Vectors:
    """Emits the instructions for vectors of one array's element type."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self._builder = builder
        self._data = {
            arg: context.make_array(kind)(context, builder, arg).data
            for kind, arg in zip(signature.args, args, strict=True)
            if isinstance(kind, types.Array)
        }
        self.type = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
        self.zero = ir.Constant(self.type, None)

    def item(self, array: Any, index: Any) -> Any:
        return self._builder.load(self._builder.gep(self._data[array], [index]))

    def load(self, array: Any, index: Any) -> Any:
        return self._builder.load(self._pointer(array, index), align=1)

    def store(self, array: Any, index: Any, vector: Any) -> None:
        self._builder.store(vector, self._pointer(array, index), align=1)

    def repeat(self, value: Any) -> Any:
        blank = ir.Constant(self.type, None)
        first = self._builder.insert_element(blank, value, ir.IntType(32)(0))
        return self._builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), LANES)(None))

    def _pointer(self, array: Any, index: Any) -> Any:
        return self._builder.bitcast(self._builder.gep(self._data[array], [index]), self.type.as_pointer())


@intrinsic
def _add_slices(_: Any, out: Any, at: Any, rows: Any, starts: Any, sizes: Any, count: Any, skip: Any) -> Any:
    """out[at + j] = Σ rows[starts[k] + skip + j], over the k < count with skip + j < sizes[k]."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, at, rows, starts, sizes, count, skip = args
        vectors = _Vectors(context, builder, signature, args)
        total = cgutils.alloca_once_value(builder, vectors.zero)
        first = vectors.repeat(builder.trunc(skip, ir.IntType(32)))
        places = builder.add(first, ir.Constant(vectors.type, list(range(LANES))))
        with cgutils.for_range(builder, count) as loop:
            values = vectors.load(rows, builder.add(vectors.item(starts, loop.index), skip))
            inside = builder.icmp_signed("<", places, vectors.repeat(vectors.item(sizes, loop.index)))
            builder.store(
                builder.add(builder.load(total), builder.select(inside, values, vectors.zero)), total
            )
        vectors.store(out, at, builder.load(total))

    return types.void(out, types.intp, rows, starts, sizes, types.intp, types.intp), emit


@intrinsic
def _convolve(_: Any, out: Any, at: Any, left: Any, start: Any, stop: Any, right: Any, degree: Any) -> Any:
    """out[at + j] = Σ left[i] · right[degree + j − i], over start ≤ i < stop."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, at, left, start, stop, right, degree = args
        vectors = _Vectors(context, builder, signature, args)
        total = cgutils.alloca_once_value(builder, vectors.zero)
        with cgutils.for_range(builder, stop, start=start) as loop:
            a = vectors.repeat(vectors.item(left, loop.index))
            b = vectors.load(right, builder.sub(degree, loop.index))
            if isinstance(signature.args[0].dtype, types.Float):
                product = builder.fmul(a, b, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
            else:
                builder.store(builder.add(builder.load(total), builder.mul(a, b)), total)
        vectors.store(out, at, builder.load(total))

    return types.void(out, types.intp, left, types.intp, types.intp, right, types.intp), emit


@njit(cache=True, nogil=True, inline="always")
def _next_set(mask: int) -> int:
    """The next larger mask with as many bits."""
    carried = mask + (mask & -mask)
    return carried | ((mask ^ carried) >> (trailing_zeros(mask) + 2))


@njit(cache=True, nogil=True, _nrt=False)
def _write_row(
    out: Any, at: int, mask: int, rows: Any, layer: int, stride: int, overhang: int, tables: Any, work: Any
) -> int:
    """Writes a set's row at out[at], from the rows of the sets with one team fewer. Returns its reach.

    Any of its teams can come first, which shifts the margins of the others' orders by that team's net wins.
    """
    low_rank, high_ranks, low_net, high_net = tables
    high_rank = high_ranks[len(work[0]) - 1]
    starts, sizes = work
    half = np.uint64(low_net.shape[1] // 2)
    low_bits = np.uint64(len(low_rank) - 1)
    low, high = np.uint64(mask) & low_bits, np.uint64(mask) >> half
    reach, count, waiting = 0, np.uint64(0), mask
    while waiting:
        team = np.uint64(trailing_zeros(waiting))
        others = np.uint64(mask ^ (waiting & -waiting))
        waiting &= waiting - 1
        row = layer - (high_rank[others >> half] + low_rank[others & low_bits]) * stride
        their_reach = np.int64(rows[np.uint64(row)])
        net = low_net[low, team] + high_net[high, team]
        reach = max(reach, their_reach + net)
        # The place, in their row, of the margin that becomes 0 or 1.
        shift = (1 - net - (their_reach & 1)) >> 1
        starts[count] = row + 1 + overhang + shift
        sizes[count] = (their_reach >> 1) + 1 - shift
        count += np.uint64(1)
    centre = at + 1 + overhang
    for skip in range(0, (reach >> 1) + 1, LANES):
        _add_slices(out, centre + skip, rows, starts, sizes, count, skip)
    out[np.uint64(at)] = reach
    mirror = centre - (reach & 1)
    for step in range(1, overhang + 1):
        inside = step - (reach & 1) <= reach >> 1
        out[np.uint64(centre - step)] = out[np.uint64(mirror + step)] if inside else 0
    return reach


@njit(cache=True, nogil=True, _nrt=False)
def grow(
    rows: Any,
    layer: int,
    new_layer: int,
    stride: int,
    overhang: int,
    size: int,
    sets: int,
    tables: Any,
    work: Any,
) -> None:
    """Writes the rows of all the `sets` sets of `size` teams. The row of rank r is at layer − r · stride."""
    teams = tables[2].shape[1]
    outside = (1 << (teams - size)) - 1
    for rank in range(sets - 1, -1, -1):
        mask = ((1 << teams) - 1) ^ outside
        _write_row(rows, new_layer - rank * stride, mask, rows, layer, stride, overhang, tables, work)
        outside = _next_set(outside)


@njit(cache=True, nogil=True, _nrt=False)
def _unfold(row: Any, overhang: int, orders: int, counts: Any, floats: Any) -> None:
    """Spreads a row into all its counts, from the lowest margin up, with a vector of zeros after them."""
    reach = np.int64(row[0])
    for step in range((reach + 1) >> 1):
        count = np.int64(row[np.uint64(1 + overhang + (reach >> 1) - step)])
        counts[np.uint64(step)] = counts[np.uint64(reach - step)] = count
        orders -= 2 * count
    if reach & 1 == 0:
        # Only the middle count can exceed half of 13!, and with it 32 bits, so it is taken from the total.
        counts[reach >> 1] = orders
    for step in range(LANES):
        counts[np.uint64(reach + 1 + step)] = 0
    for step in range(reach + 1 + LANES):
        floats[np.uint64(step)] = counts[np.uint64(step)]


@njit(cache=True, nogil=True, _nrt=False)
def _add_product(arrays: Any, first_reach: int, second_reach: int, lead: int) -> None:
    """Adds the upper half of the product of two palindromes to the total, shifted by `lead` and by −`lead`.

    It is added twice, but for its middle, so the total plus its mirror image is twice the spectrum.
    """
    first, second, product, total = arrays
    short, long = (first, second) if first_reach <= second_reach else (second, first)
    short_reach, long_reach = min(first_reach, second_reach), max(first_reach, second_reach)
    reach = first_reach + second_reach
    size = (reach >> 1) + 1
    for skip in range(0, size, LANES):
        degree = ((reach + 1) >> 1) + skip
        _convolve(product, skip, short, max(degree - long_reach, 0), short_reach + 1, long, degree)
    for shift in (lead, -lead):
        start = (len(total) + shift) >> 1
        for step in range(size):
            total[np.uint64(start + step)] += product[np.uint64(step)] + product[np.uint64(step)]
        if reach & 1 == 0:
            total[np.uint64(start)] -= product[0]


@njit(cache=True, nogil=True, _nrt=False)
def join(
    rows: Any,
    layer: int,
    stride: int,
    overhang: int,
    orders: int,
    tables: Any,
    work: Any,
    row: Any,
    wrapped: Any,
    rounded: Any,
) -> int:
    """Sums the products over all ways to halve the teams, and returns the top half of a best order.

    `wrapped` (modulo 2^64) and `rounded` (in floats) each hold two factors, their product and the total.
    """
    low_net, high_net = tables[2], tables[3]
    teams = low_net.shape[1]
    half, everyone = teams // 2, (1 << teams) - 1
    best, best_top = -1, 0
    mask = (1 << half) - 1
    while mask < 1 << (teams - 1):
        first = _write_row(row, np.int64(0), mask, rows, layer, stride, overhang, tables, work)
        _unfold(row, overhang, orders, wrapped[0], rounded[0])
        second = _write_row(row, np.int64(0), everyone ^ mask, rows, layer, stride, overhang, tables, work)
        _unfold(row, overhang, orders, wrapped[1], rounded[1])
        low, high = np.uint64(mask & ((1 << half) - 1)), np.uint64(mask >> half)
        lead = 0
        for team in range(teams):
            lead -= low_net[low, team] + high_net[high, team]
        _add_product(wrapped, first, second, lead)
        _add_product(rounded, first, second, lead)
        if first + second + abs(lead) > best:
            best, best_top = first + second + abs(lead), mask if lead >= 0 else everyone ^ mask
        mask = _next_set(mask)
    return best_top
