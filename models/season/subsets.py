"""The compiled loops behind `spectrum.py`, which explains the method and lays out their arrays.

A set of teams is a bit mask, and its rank is its place among the masks with as many bits. An order's *margin*
is the wins that agree with it less those that do not, and a set's *reach* is the best margin of its orders.
Margins go in steps of two from −reach to reach, and a margin and its negative are equally common.

A *layer* is two arrays: rows and their index. From its *centre* on, a set's row counts the orders at each
margin from 0 (or 1) up. The counts of `overhang` lower margins come before them, so that a shifted row can be
read straight through. The index holds each row's centre and reach in turn.
"""

# Numba's stubs know neither how an intrinsic is called nor `_nrt`, which turns reference counting off.
# pyright: reportCallIssue=false

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

#: Rows are a few dozen numbers long, too short for the compiler's own vectoriser to pay off. The innermost
#: loops are written on vectors of this many numbers (the lanes j), which LLVM fits to any processor.
LANES = 16

_INT32 = ir.IntType(32)


class _Vectors:
    """Emits the instructions for vectors of the element type of an intrinsic's first argument."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self._builder = builder
        self._data = {
            arg: context.make_array(kind)(context, builder, arg).data
            for kind, arg in zip(signature.args, args, strict=True)
            if isinstance(kind, types.Array)
        }
        self.type = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
        self.zero = self.type(None)

    def item(self, array: Any, index: Any) -> Any:
        return self._builder.load(self._builder.gep(self._data[array], [index]))

    def load(self, array: Any, index: Any) -> Any:
        return self._builder.load(self._pointer(array, index), align=1)

    def store(self, array: Any, index: Any, vector: Any) -> None:
        self._builder.store(vector, self._pointer(array, index), align=1)

    def repeat(self, value: Any) -> Any:
        first = self._builder.insert_element(self.zero, value, _INT32(0))
        return self._builder.shuffle_vector(first, self.zero, ir.VectorType(_INT32, LANES)(None))

    def add_to(self, variable: Any, vector: Any) -> None:
        self._builder.store(self._builder.add(self._builder.load(variable), vector), variable)

    def _pointer(self, array: Any, index: Any) -> Any:
        return self._builder.bitcast(self._builder.gep(self._data[array], [index]), self.type.as_pointer())


@intrinsic
def _add_slices(_: Any, out: Any, at: Any, rows: Any, starts: Any, sizes: Any, count: Any, skip: Any) -> Any:
    """out[at + j] = Σ rows[starts[k] + skip + j], over the k < count with skip + j < sizes[k]."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, at, rows, starts, sizes, count, skip = args
        vectors = _Vectors(context, builder, signature, args)
        total = cgutils.alloca_once_value(builder, vectors.zero)
        places = builder.add(vectors.repeat(builder.trunc(skip, _INT32)), vectors.type(list(range(LANES))))
        with cgutils.for_range(builder, count) as loop:
            values = vectors.load(rows, builder.add(vectors.item(starts, loop.index), skip))
            inside = builder.icmp_signed("<", places, vectors.repeat(vectors.item(sizes, loop.index)))
            vectors.add_to(total, builder.select(inside, values, vectors.zero))
        vectors.store(out, at, builder.load(total))

    return types.void(out, types.intp, rows, starts, sizes, types.intp, types.intp), emit


@intrinsic
def _convolve(_: Any, out: Any, left: Any, start: Any, stop: Any, right: Any, degree: Any) -> Any:
    """out[j] = Σ left[i] · right[degree + j − i], over start ≤ i < stop."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, left, start, stop, right, degree = args
        vectors = _Vectors(context, builder, signature, args)
        total = cgutils.alloca_once_value(builder, vectors.zero)
        with cgutils.for_range(builder, stop, start=start) as loop:
            factor = vectors.repeat(vectors.item(left, loop.index))
            vectors.add_to(total, builder.mul(factor, vectors.load(right, builder.sub(degree, loop.index))))
        vectors.store(out, start.type(0), builder.load(total))

    return types.void(out, left, types.intp, types.intp, right, types.intp), emit


@intrinsic
def _add_wide(_: Any, low: Any, high: Any, at: Any, values: Any) -> Any:
    """low[at + j] += values[j], carrying into high[at + j]."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        low, high, at, values = args
        vectors = _Vectors(context, builder, signature, args)
        before = vectors.load(low, at)
        after = builder.add(before, vectors.load(values, at.type(0)))
        carry = builder.zext(builder.icmp_unsigned("<", after, before), vectors.type)
        vectors.store(low, at, after)
        vectors.store(high, at, builder.add(vectors.load(high, at), carry))

    return types.void(low, high, types.intp, values), emit


@njit(cache=True, nogil=True, inline="always")
def _next_set(mask: int) -> int:
    """The next larger mask with as many bits."""
    carried = mask + (mask & -mask)
    return carried | ((mask ^ carried) >> (trailing_zeros(mask) + 2))


@njit(cache=True, nogil=True, _nrt=False)
def write_rows(layer: Any, smaller: Any, overhang: int, mask: int, flip: int, tables: Any, work: Any) -> int:
    """Fills `layer` with the rows of the sets `mask ^ flip` for successive masks, and returns the next mask.

    Any team of a set can come first, which shifts the margins of the others' orders by its net wins.
    `smaller` is the layer of all sets with one team fewer.
    """
    (out, out_index), (rows, index) = layer, smaller
    low_rank, high_rank, low_net, high_net = tables
    starts, sizes = work
    half, low_bits = np.uint64(low_net.shape[1] // 2), np.uint64(len(low_rank) - 1)
    centre = overhang
    for rank in range(len(out_index) // 2):
        members = waiting = mask ^ flip
        low, high = np.uint64(members) & low_bits, np.uint64(members) >> half
        reach = 0
        for k in range(len(starts)):
            team = np.uint64(trailing_zeros(waiting))
            others = np.uint64(members ^ (waiting & -waiting))
            waiting &= waiting - 1
            entry = 2 * (high_rank[others >> half] + low_rank[others & low_bits])
            their_centre, their_reach = (
                np.int64(index[np.uint64(entry)]),
                np.int64(index[np.uint64(entry + 1)]),
            )
            net = low_net[low, team] + high_net[high, team]
            reach = max(reach, their_reach + net)
            # The place, in their row, of the margin that becomes 0 or 1.
            shift = (1 - net - (their_reach & 1)) >> 1
            starts[k] = their_centre + shift
            sizes[k] = (their_reach >> 1) + 1 - shift
        for skip in range(0, max(reach >> 1, overhang) + 1, LANES):
            _add_slices(out, centre + skip, rows, starts, sizes, len(starts), skip)
        for step in range(overhang):
            out[np.uint64(centre - 1 - step)] = out[np.uint64(centre + 1 - (reach & 1) + step)]
        out_index[2 * rank], out_index[2 * rank + 1] = centre, reach
        centre += (reach >> 1) + 1 + overhang
        mask = _next_set(mask)
    return mask


@njit(cache=True, nogil=True, _nrt=False)
def _unfold(layer: Any, pair: int, orders: Any, floor: int, cap: int, counts: Any) -> Any:
    """Spreads a row over `counts` from the lowest margin up, and returns its largest count.

    Of each count it takes what lies above `floor`, up to `cap`. A vector of zeros follows them.
    """
    rows, index = layer
    centre, reach = np.int64(index[2 * pair]), np.int64(index[2 * pair + 1])
    largest = 0
    for step in range((reach + 1) >> 1):
        count = np.int64(rows[np.uint64(centre + (reach >> 1) - step)])
        counts[np.uint64(step)] = counts[np.uint64(reach - step)] = min(max(count - floor, 0), cap)
        orders -= 2 * count
        largest = max(largest, count)
    if reach & 1 == 0:
        # Only the middle count can exceed half of 13!, and with it 32 bits, so it is taken from the total.
        counts[reach >> 1] = min(max(orders - floor, 0), cap)
    for step in range(LANES):
        counts[np.uint64(reach + 1 + step)] = 0
    return max(largest, orders)


@njit(cache=True, nogil=True, _nrt=False)
def join(
    tops: Any, bottoms: Any, mask: int, orders: int, cap: int, leads: Any, work: Any, totals: Any
) -> tuple[int, int]:
    """Adds P(top) · P(bottom) to `totals` for pairs of halves, whose tops are the masks from `mask` on.

    A product is a palindrome, so only its upper half is added: once with each half of the teams first, at
    (margin + all net wins) / 2. Its middle is also added to a total of middles. A half has `orders` orders,
    so one factor is cut into slices of at most `cap` to keep products within 64 bits; up to 24 teams there is
    one slice. Returns the best margin, and a mask of the teams in the top half of an order that has it.
    """
    low_lead, high_lead = leads
    short, long, product = work
    low, high, middle_low, middle_high = totals
    half = trailing_zeros(len(low_lead))
    best, best_top = -1, 0
    for pair in range(len(tops[1]) // 2):
        lead = low_lead[mask & (len(low_lead) - 1)] + high_lead[mask >> half]
        narrow, wide = (
            (tops, bottoms) if tops[1][2 * pair + 1] <= bottoms[1][2 * pair + 1] else (bottoms, tops)
        )
        short_reach, long_reach = np.int64(narrow[1][2 * pair + 1]), np.int64(wide[1][2 * pair + 1])
        reach = short_reach + long_reach
        if reach + abs(lead) > best:
            best, best_top = reach + abs(lead), mask if lead >= 0 else ~mask
        floor, largest = np.int64(0), 1
        _unfold(wide, pair, orders, floor, orders, long)
        while floor < largest:
            largest = _unfold(narrow, pair, orders, floor, cap, short)
            floor += cap
            up = (len(low) - LANES + lead) >> 1
            for skip in range(0, (reach >> 1) + 1, LANES):
                degree = ((reach + 1) >> 1) + skip
                _convolve(product, short, max(degree - long_reach, 0), short_reach + 1, long, degree)
                _add_wide(low, high, up + skip, product)
                _add_wide(low, high, up - lead + skip, product)
                if skip == 0 and reach & 1 == 0:
                    middle_low[up] += product[0]
                    middle_high[up] += np.uint64(middle_low[up] < product[0])
        mask = _next_set(mask)
    return best, best_top
