"""Trace a Python function into vector machine code, through the LLVM that Numba brings.

Numba has no vector types, and took seven seconds to compile the encoder. This takes a fraction of
one, so nothing is kept on disk. A traced function runs once: its arithmetic on `Number`s and its
`loop`s are recorded, and all else, such as a plain `for`, is unrolled. No bounds are checked.
"""

import ctypes
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partialmethod
from itertools import count
from typing import Any

import torch
from llvmlite import binding, ir
from torch import Tensor

BYTE, INT, INDEX, FLOAT = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.FloatType()
_KINDS = {torch.int32: INT, torch.int64: INDEX, torch.float32: FLOAT}
_builder: ContextVar[Any] = ContextVar("builder")


class Number:
    """A scalar, or a vector of them. In arithmetic, a scalar stands in every lane."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @property
    def lanes(self) -> int:
        return getattr(self.value.type, "count", 1)

    @property
    def kind(self) -> Any:
        return getattr(self.value.type, "element", self.value.type)

    def _apply(self, on_integers: str, on_floats: str, other: "Operand") -> "Number":
        emit = getattr(_builder.get(), on_floats if self.kind == FLOAT else on_integers)
        return Number(emit(*_alike(self, other)))

    __add__ = __radd__ = partialmethod(_apply, "add", "fadd")
    __mul__ = __rmul__ = partialmethod(_apply, "mul", "fmul")
    __sub__ = partialmethod(_apply, "sub", "fsub")
    __truediv__ = __floordiv__ = partialmethod(_apply, "sdiv", "fdiv")
    __mod__ = partialmethod(_apply, "srem", "frem")

    def __lt__(self, other: "Operand") -> "Number":
        builder = _builder.get()
        compare = builder.fcmp_ordered if self.kind == FLOAT else builder.icmp_signed
        return Number(compare("<", *_alike(self, other)))

    def __bool__(self) -> bool:
        raise TypeError("a traced number has no value yet; use `where`")

    def cast(self, instruction: str, kind: Any, lanes: int | None = None) -> "Number":
        emit = getattr(_builder.get(), instruction)
        return Number(emit(self.value, ir.VectorType(kind, lanes or self.lanes)))

    def spread(self, lanes: int) -> "Number":
        """A scalar, in every lane."""
        builder, empty = _builder.get(), ir.VectorType(self.kind, lanes)(None)
        first = builder.insert_element(empty, self.value, INT(0))
        return Number(builder.shuffle_vector(first, empty, ir.VectorType(INT, lanes)(None)))

    def fold(self, join: Callable[["Number", "Number"], "Number"]) -> "Number":
        """A vector's lanes, joined by halves into a scalar."""
        builder, half = _builder.get(), self.lanes // 2
        if not half:
            return Number(builder.extract_element(self.value, INT(0)))
        low, high = (
            Number(builder.shuffle_vector(self.value, self.value, constant(INT, *part).value))
            for part in (range(half), range(half, self.lanes))
        )
        return join(low, high).fold(join)


Operand = Number | int | float


class Variable:
    """A number that changes from one round of a loop to the next."""

    def __init__(self, start: Number) -> None:
        with (builder := _builder.get()).goto_entry_block():
            self._place = builder.alloca(start.value.type)
        self.set(start)

    def get(self) -> Number:
        return Number(_builder.get().load(self._place))

    def set(self, number: Number) -> None:
        _builder.get().store(number.value, self._place)


@dataclass(frozen=True)
class Array:
    """A tensor, as a traced function sees it. Its last axis is contiguous."""

    address: Any
    kind: Any
    strides: tuple[Operand, ...]

    def at(self, *place: Operand) -> "Array":
        """The same axes, starting from another place."""
        builder, address = _builder.get(), self.address
        for index, stride in zip(place, self.strides, strict=False):
            offset = as_index(index * stride)
            address = builder.gep(address, [offset.value], source_etype=self.kind)
        return Array(address, self.kind, self.strides)

    def part(self, *place: Operand) -> "Array":
        """Without its first axes."""
        return Array(self.at(*place).address, self.kind, self.strides[len(place) :])

    def load(self, *place: Operand, lanes: int = 1) -> Number:
        kind = ir.VectorType(self.kind, lanes) if lanes > 1 else self.kind
        return Number(_builder.get().load(self.at(*place).address, typ=kind, align=1))

    def store(self, number: Number, *place: Operand) -> None:
        _builder.get().store(number.value, self.at(*place).address, align=1)

    def prefetch(self, *place: Operand) -> None:
        """Into the second cache. A place past the end does no harm."""
        hints = (Number(INT(hint)) for hint in (0, 2, 1))
        call("llvm.prefetch.p0", Number(self.at(*place).address), *hints, result=ir.VoidType())


def loop(start: Operand, stop: Operand, step: int = 1) -> Iterator[Number]:
    """Like `range`, but the body is traced once."""
    builder, counter = _builder.get(), Variable(as_index(start))
    test, body, after = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    builder.cbranch((counter.get() < stop).value, body, after)
    builder.position_at_end(body)
    yield counter.get()
    counter.set(counter.get() + step)
    builder.branch(test)
    builder.position_at_end(after)


def cases(choice: Number, n_cases: int) -> Iterator[int]:
    """Each case is traced, and only the chosen one runs."""
    builder = _builder.get()
    for case in range(n_cases):
        with builder.if_then(builder.icmp_signed("==", *_alike(choice, case))):
            yield case


def constant(kind: Any, *lanes: float) -> Number:
    return Number(ir.VectorType(kind, len(lanes))(list(map(kind, lanes))))


def where(condition: Number, then: Number, otherwise: Operand) -> Number:
    return Number(_builder.get().select(condition.value, *_alike(then, otherwise)))


def lesser(a: Number, b: Operand) -> Number:
    return where(a < b, a, b)


def greater(a: Number, b: Operand) -> Number:
    first, second = map(Number, _alike(a, b))
    return where(second < first, first, second)


def multiply_add(a: Operand, b: Operand, c: Operand) -> Number:
    """Of floats, one of which is a vector."""
    terms = list(map(Number, _alike(a, b, c)))
    return call(f"llvm.fma.v{terms[0].lanes}f32", *terms)


def call(name: str, *arguments: Number, result: Any = None) -> Number:
    """One of LLVM's intrinsics. The result is like the first argument, unless its type is given."""
    builder, values = _builder.get(), [argument.value for argument in arguments]
    signature = ir.FunctionType(result or values[0].type, [value.type for value in values])
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return Number(builder.call(function, values))


def as_index(operand: Operand) -> Number:
    return operand if isinstance(operand, Number) else Number(INDEX(operand))


def _alike(*operands: Operand) -> list[Any]:
    widest = max((x for x in operands if isinstance(x, Number)), key=lambda x: x.lanes)
    numbers = (x if isinstance(x, Number) else Number(widest.kind(x)) for x in operands)
    return [(x if x.lanes == widest.lanes else x.spread(widest.lanes)).value for x in numbers]


class Program:
    """A function of tensors, which may be in named tuples, compiled for their types and ranks.

    It runs without the interpreter's lock. `features` are the processor's that it may use.
    """

    def __init__(
        self, function: Callable[..., None], examples: tuple[Any, ...], features: list[str]
    ) -> None:
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        target = binding.Target.from_triple(binding.get_process_triple())
        wanted = ",".join(f"+{feature}" for feature in features)
        machine = target.create_target_machine(features=wanted, jit=True)
        module = binding.parse_assembly(str(_trace(function, examples)))
        module.verify()
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()  # puts the variables in registers
        passes.add_instruction_combine_pass()
        passes.run(
            module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options())
        )
        self._engine = binding.create_mcjit_compiler(module, machine)
        self._run = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(
            self._engine.get_function_address("run")
        )

    def __call__(self, *arguments: Any) -> None:
        tensors = list(_tensors_in(arguments))
        if not all(tensor.is_cpu for tensor in tensors):  # any other address would end the process
            raise ValueError("compiled code takes only tensors that are on the CPU")
        layout = [n for t in tensors for n in (t.data_ptr(), *t.stride()[:-1])]
        self._run((ctypes.c_int64 * len(layout))(*layout))


def _tensors_in(arguments: tuple[Any, ...]) -> Iterator[Tensor]:
    for each in arguments:
        yield from [each] if isinstance(each, Tensor) else _tensors_in(each)


def _trace(function: Callable[..., None], examples: tuple[Any, ...]) -> Any:
    """A module whose `run` takes each tensor's address and strides, in one list."""
    run = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), [ir.PointerType()]), "run")
    builder, places = ir.IRBuilder(run.append_basic_block()), count()
    layout = Array(run.args[0], INDEX, (1,))

    def array(tensor: Any) -> Any:
        if not isinstance(tensor, Tensor):
            return type(tensor)(*map(array, tensor))
        address, *strides = (layout.load(next(places)) for _ in tensor.shape)
        pointer = builder.inttoptr(address.value, ir.PointerType())
        return Array(pointer, _KINDS[tensor.dtype], (*strides, 1))

    token = _builder.set(builder)
    try:
        function(*map(array, examples))
    finally:
        _builder.reset(token)
    builder.ret_void()
    return run.module
