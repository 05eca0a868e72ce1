"""DeBERTa's layers over unpadded rows, to be traced into one call.

Before each large product, every token is rounded to 256 levels between its own least and greatest
numbers. Attention, GELU and layer norm stay in float32. Every sum adds its terms in one order, so
a sequence's result is the same to the bit in any batch.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from operator import add
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from treewise.nn.compiled.instructions import BYTES_PER_LANE, Instructions
from treewise.nn.compiled.tracing import (
    BYTE,
    FLOAT,
    INDEX,
    INT,
    Array,
    Number,
    Operand,
    Variable,
    as_index,
    call,
    cases,
    constant,
    greater,
    lesser,
    loop,
    multiply_add,
    where,
)
from treewise.nn.deberta import DebertaSizes

Table = TypeVar("Table")  # a tensor, or an `Array` while tracing

FLOAT_ROWS = 6  # of a tile in attention: with two vectors to a row, its sums fit 16 registers
QUERY, KEY, VALUE = range(3)
STAGES = PROJECT, ATTEND, FINISH = range(3)  # of a layer; each needs all of the one before
_PER_CACHE_LINE = 16
_GELU_REACH, _LEAST_EXPONENT, _N_SQUARINGS = 4.0, -20.0, 5


class Linear(NamedTuple, Generic[Table]):
    """One matrix of every layer, in panels as wide as a tile."""

    codes: Table  # (n_layers, n_panels, n_inputs / 4, tile_columns), four bytes to a number
    terms: Table  # (n_layers, 3, n_outputs): each output's scale, sum of weights, and bias


class Weights(NamedTuple, Generic[Table]):
    project: Linear[Table]
    merge: Linear[Table]
    widen: Linear[Table]
    narrow: Linear[Table]
    norms: Table  # (n_layers, 2, 2, width): after attention and at the end; gain and bias
    distances: Table  # (n_layers, 2, width, n_buckets + lanes): their queries and keys


class Sequences(NamedTuple, Generic[Table]):
    """A group of sequences goes through all the layers before the next starts."""

    sizes: Table  # (2,): the longest length, and the number of layers
    groups: Table  # (n_groups + 1,) each one's first sequence
    starts: Table  # (n_sequences + 1,) each one's first token
    buckets: Table  # (2 * longest - 1,) for a query's place less a key's, in falling order


class Scratch(NamedTuple, Generic[Table]):
    """For one group. Each has a spare tile of rows, and those for attention one of columns too.

    Threads that share a group share `wide` and `narrow`.
    """

    codes: Table  # (n_tokens, widest / 4), four bytes to a number
    levels: Table  # (n_tokens, 2): a token's step, and the number that its code 0 stands for
    wide: Table  # (n_tokens, widest)
    narrow: Table  # (n_tokens, width)
    keys: Table  # (head_width, longest)
    values: Table  # (longest, head_width)
    scores: Table  # (6, longest)
    by_query: Table  # (6, n_buckets)
    by_key: Table  # (longest, n_buckets)


def _fit(function: Any, degree: int, low: float, high: float) -> list[float]:
    fitted = Chebyshev.interpolate(np.vectorize(function), degree, [low, high])
    return fitted.convert(kind=Polynomial).coef[::-1].tolist()


# (Φ(x) - 1/2) / x from x², and the 32nd root of exp(x).
_NORMAL = _fit(lambda s: math.erf(math.sqrt(s / 2)) / (2 * math.sqrt(s)), 9, 0, _GELU_REACH**2)
_ROOT_OF_EXP = _fit(lambda x: math.exp(x / 2**_N_SQUARINGS), 5, _LEAST_EXPONENT, 0)


def _polynomial(coefficients: list[float], x: Number) -> Number:
    total = multiply_add(x, *coefficients[:2])
    for coefficient in coefficients[2:]:
        total = multiply_add(total, x, coefficient)
    return total


def gelu(x: Number) -> Number:
    x = greater(x, -_GELU_REACH)
    bounded = lesser(x, _GELU_REACH)
    return x * multiply_add(bounded, _polynomial(_NORMAL, bounded * bounded), 0.5)


def exp(x: Number) -> Number:
    """Of numbers up to 0."""
    power = _polynomial(_ROOT_OF_EXP, greater(x, _LEAST_EXPONENT))
    for _ in range(_N_SQUARINGS):
        power *= power
    return power


def encode(
    sizes: DebertaSizes,
    instructions: Instructions,
    states: Array,
    sequences: Sequences[Array],
    weights: Weights[Array],
    scratch: Scratch[Array],
    task: Array,
) -> None:
    """In place, on `(n_tokens, width)` states of one sequence after another.

    A step is one stage of one layer, for one group. `task` is `(4,)`: a range of steps, and which
    of how many parts of each to do. Attention is parted by heads, and the rest by tokens.
    """
    steps, width = _Steps(sizes, instructions, scratch), sizes.hidden_size
    level, n_layers = sequences.buckets.at(sequences.sizes.load(0) - 1), sequences.sizes.load(1)
    first_step, last_step, part, n_parts = map(task.load, range(4))

    def share(total: Operand, unit: int) -> tuple[Number, Number]:
        """In whole tiles, so that no part writes over the next."""
        n_units = (as_index(total) + (unit - 1)) // unit
        start, stop = (lesser(n_units * (part + i) // n_parts * unit, total) for i in (0, 1))
        return start, stop

    for step in loop(first_step, last_step):
        group, layer = step // len(STAGES) // n_layers, step // len(STAGES) % n_layers
        first, last = sequences.groups.load(group), sequences.groups.load(group + 1)
        origin = sequences.starts.load(first)
        start, stop = share(sequences.starts.load(last) - origin, instructions.tile_rows)
        own, wide = states.at(origin + start), scratch.wide.at(start)
        for stage in cases(step % len(STAGES), len(STAGES)):
            if stage == PROJECT:
                steps.linear(wide, own, stop - start, weights.project, layer, (width, 3 * width))
            elif stage == ATTEND:
                heads = share(width, width // sizes.num_attention_heads)
                for sequence in loop(first, last):
                    top, end = (sequences.starts.load(sequence + i) - origin for i in (0, 1))
                    steps.attend(top, end - top, heads, level, weights.distances.part(layer))
            else:
                steps.finish(own, start, stop - start, weights, layer)


@dataclass(frozen=True)
class _Steps:
    sizes: DebertaSizes
    instructions: Instructions
    scratch: Scratch[Array]

    @property
    def lanes(self) -> int:
        return self.instructions.lanes

    def vectors(self, row: Array, length: Operand) -> Iterator[tuple[Number, Number]]:
        for k in loop(0, length, self.lanes):
            yield k, row.load(k, lanes=self.lanes)

    def _variable(self, start: float = 0, kind: Any = FLOAT) -> Variable:
        return Variable(constant(kind, *[start] * self.lanes))

    def finish(
        self, states: Array, top: Number, n: Number, weights: Weights[Array], layer: Number
    ) -> None:
        """All that follows attention, for the `n` rows of the scratch from `top`."""
        width, inner_width = self.sizes.hidden_size, self.sizes.intermediate_size
        wide, narrow = self.scratch.wide.at(top), self.scratch.narrow.at(top)
        self.linear(narrow, narrow, n, weights.merge, layer, (width, width))
        self.add_and_normalise(states, narrow, n, weights.norms.part(layer, 0))
        self.linear(wide, states, n, weights.widen, layer, (width, inner_width))
        for token in loop(0, n):
            for k, x in self.vectors(wide.part(token), inner_width):
                wide.store(gelu(x), token, k)
        self.linear(narrow, wide, n, weights.narrow, layer, (inner_width, width))
        self.add_and_normalise(states, narrow, n, weights.norms.part(layer, 1))

    def linear(
        self,
        out: Array,
        inputs: Array,
        n_tokens: Number,
        linear: Linear[Array],
        layer: Number,
        shape: tuple[int, int],
    ) -> None:
        (n_inputs, n_outputs), columns = shape, self.instructions.tile_columns
        for token in loop(0, n_tokens):
            self._round(inputs.part(token), n_inputs, token)
        for panel in loop(0, n_outputs // columns):
            codes = linear.codes.part(layer).at(panel)
            terms = linear.terms.part(layer).at(0, panel * columns)
            for token in loop(0, n_tokens, self.instructions.tile_rows):
                self._byte_tile(out.at(token, panel * columns), token, codes, terms, n_inputs)

    def _round(self, row: Array, length: int, token: Number) -> None:
        lows, highs = self._variable(math.inf), self._variable(-math.inf)
        for _, x in self.vectors(row, length):
            lows.set(lesser(x, lows.get()))
            highs.set(greater(x, highs.get()))
        least, least_code = lows.get().fold(lesser), self.instructions.least_code
        step = (highs.get().fold(greater) - least) / 255 + 1e-20
        self.scratch.levels.store(step, token, 0)
        self.scratch.levels.store(least - step * least_code, token, 1)
        per_step = Number(FLOAT(1)) / step
        for k, x in self.vectors(row, length):
            codes = multiply_add(x - least, per_step, 0.5).cast("fptosi", INT) + least_code
            self.scratch.codes.store(codes.cast("trunc", BYTE), token, k // BYTES_PER_LANE)

    def _byte_tile(
        self, out: Array, token: Number, panels: Array, terms: Array, depth: int
    ) -> None:
        """The tokens from `token` on, by the first of `panels`."""
        lanes, n_rows, n_columns = (
            self.lanes,
            self.instructions.tile_rows,
            self.instructions.tile_columns,
        )
        rows, columns = range(n_rows), range(0, n_columns, lanes)
        sums = {place: self._variable(kind=INT) for place in product(rows, columns)}
        codes = [self.scratch.codes.part(token + row) for row in rows]
        # Each tile fetches a share of the next panel from memory.
        following = panels.part(1).at(0, token // n_rows * _PER_CACHE_LINE % n_columns)
        for k in loop(0, depth // BYTES_PER_LANE):
            following.prefetch(k)
            weights = [panels.part(0, k).load(column, lanes=lanes) for column in columns]
            for row in rows:
                four = codes[row].load(k).spread(lanes)
                for column, weight in zip(columns, weights, strict=True):
                    total = sums[row, column]
                    total.set(self.instructions.add_products(total.get(), four, weight))
        for (row, column), total in sums.items():
            out.store(total.get().cast("sitofp", FLOAT), row, column)
        # From products of codes to those of the numbers that they stand for.
        for place in loop(0, n_rows):
            step, zero = (self.scratch.levels.load(token + place, i) for i in (0, 1))
            for column in columns:
                scale, weight_sum, bias = (terms.load(i, column, lanes=lanes) for i in range(3))
                x, offset = (
                    out.load(place, column, lanes=lanes),
                    multiply_add(weight_sum, zero, bias),
                )
                out.store(multiply_add(x * step, scale, offset), place, column)

    def add_and_normalise(self, states: Array, changes: Array, n: Number, norm: Array) -> None:
        width = self.sizes.hidden_size
        for token in loop(0, n):
            state, totals, squares = states.part(token), self._variable(), self._variable()
            for k, x in self.vectors(state, width):
                x += changes.load(token, k, lanes=self.lanes)
                state.store(x, k)
                totals.set(totals.get() + x)
            mean = totals.get().fold(add) / width
            for _, x in self.vectors(state, width):
                squares.set(multiply_add(x - mean, x - mean, squares.get()))
            variance = squares.get().fold(add) / width + self.sizes.layer_norm_eps
            factor = Number(FLOAT(1)) / call("llvm.sqrt.f32", variance)
            for k, x in self.vectors(state, width):
                gain, bias = (norm.load(i, k, lanes=self.lanes) for i in (0, 1))
                state.store(multiply_add((x - mean) * factor, gain, bias), k)

    def attend(
        self, top: Number, n: Number, heads: tuple[Number, Number], level: Array, distances: Array
    ) -> None:
        """From `wide` to `narrow`, for the sequence in `n` rows. It spoils up to five rows more.

        `heads` is a range of columns. `level` is the buckets, from that of distance 0: a key's
        place less a query's indexes it.
        """
        s, width = self.scratch, self.sizes.hidden_size
        depth = width // self.sizes.num_attention_heads
        inputs, out = s.wide.at(top), s.narrow.at(top)
        for head in loop(*heads, depth):
            queries, keys, values = (inputs.at(0, head + i * width) for i in (QUERY, KEY, VALUE))
            of_queries, of_keys = (distances.part(i).at(head) for i in (QUERY, KEY))
            for key in loop(0, n):  # side by side, one head's keys and values stay in the cache
                for k in loop(0, depth):
                    s.keys.store(keys.load(key, k), k, key)
                for k, x in self.vectors(values.part(key), depth):
                    s.values.store(x, key, k)
            for first in loop(0, n, FLOAT_ROWS):
                last = lesser(first + FLOAT_ROWS, n) - 1
                used = level.load(last), level.load(first - n + 1) + 1
                self._product(s.by_key.at(first), keys.at(first), of_queries, depth, used)
            for first in loop(0, n, FLOAT_ROWS):
                n_rows = lesser(n - first, FLOAT_ROWS)
                used = level.load(n - first - 1), level.load((first + n_rows - 1) * -1) + 1
                self._product(s.by_query, queries.at(first), of_keys, depth, used)
                self._product(s.scores, queries.at(first), s.keys, depth, (0, n))
                self._add_distances(level.at(first * -1), n_rows, n)
                for row in loop(0, n_rows):
                    self._softmax(s.scores.part(row), n, scale=(3 * depth) ** -0.5)
                self._product(out.at(first, head), s.scores, s.values, n, (0, depth))

    def _add_distances(self, buckets: Array, n_rows: Number, n: Number) -> None:
        """Key by key, since neighbouring queries read neighbouring numbers of `by_key`."""
        s = self.scratch
        lasts = [lesser(as_index(row), n_rows - 1) for row in range(FLOAT_ROWS)]
        rows = [
            (s.scores.part(r), s.by_query.part(r), buckets.at(x * -1)) for r, x in enumerate(lasts)
        ]
        for key in loop(0, n):
            by_key = s.by_key.part(key)
            for scores, by_query, own in rows:
                bucket = own.load(key)
                scores.store(scores.load(key) + (by_query.load(bucket) + by_key.load(bucket)), key)

    def _product(
        self, out: Array, left: Array, right: Array, depth: Operand, used: tuple[Operand, Operand]
    ) -> None:
        """Six rows of `left @ right`, in at least the range of columns that is `used`."""
        (start, stop), lanes = used, self.lanes
        following = Variable(as_index(start))
        for column in loop(start, stop - lanes, 2 * lanes):
            self._float_tile(out.at(0, column), left, right.at(0, column), depth, 2)
            following.set(column + 2 * lanes)
        for column in loop(following.get(), stop, lanes):
            self._float_tile(out.at(0, column), left, right.at(0, column), depth, 1)

    def _float_tile(
        self, out: Array, left: Array, right: Array, depth: Operand, n_vectors: int
    ) -> None:
        columns = range(0, n_vectors * self.lanes, self.lanes)
        sums = {place: self._variable() for place in product(range(FLOAT_ROWS), columns)}
        rows = [left.part(row) for row in range(FLOAT_ROWS)]
        for k in loop(0, depth):
            factors = [right.part(k).load(column, lanes=self.lanes) for column in columns]
            for row in range(FLOAT_ROWS):
                x = rows[row].load(k).spread(self.lanes)
                for column, factor in zip(columns, factors, strict=True):
                    sums[row, column].set(multiply_add(x, factor, sums[row, column].get()))
        for (row, column), total in sums.items():
            out.store(total.get(), row, column)

    def _softmax(self, row: Array, n: Number, scale: float) -> None:
        places = constant(INDEX, *range(self.lanes))
        peaks, totals = self._variable(-math.inf), self._variable()
        for k, x in self.vectors(row, n):
            peaks.set(greater(where(places < n - k, x, -math.inf), peaks.get()))
        peak = peaks.get().fold(greater)
        for k, x in self.vectors(row, n):
            weight = where(places < n - k, exp((x - peak) * scale), 0)
            row.store(weight, k)
            totals.set(totals.get() + weight)
        factor = Number(FLOAT(1)) / totals.get().fold(add)
        for k, x in self.vectors(row, n):
            row.store(x * factor, k)
