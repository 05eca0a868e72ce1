"""The table of operators in `operators.toml`, and how its rows are found in a text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from typing import Any, NamedTuple

from treewise.english.numerals import is_numeral
from treewise.english.operators import Pattern, operator_rows
from treewise.logic.amounts import Amount, read_amount, read_moment
from treewise.logic.relations import SIGNATURES, Relation, Signature

_READERS = {"#": read_amount, "@": read_moment}


class OperatorKind(StrEnum):
    """Which table an operator is in, and so how its arguments are found in a tree."""

    DETERMINER = auto()
    MODAL = auto()
    ADVERB = auto()
    FOCUS = auto()
    MARKER = auto()
    PREDICATE = auto()
    MODIFIER = auto()
    SILENT = auto()
    CONSTRUCTION = auto()


class Reading(NamedTuple):
    """The usual way to take a restrictor that is strictly non-monotone. Proofs declare it."""

    restrictor: Signature
    assumes: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Operator:
    """One row of the table, whose opening comment describes each key."""

    kind: OperatorKind
    name: str | None = None
    restrictor: Signature = SIGNATURES["up"]
    scope: Signature = SIGNATURES["up"]
    number: Signature = SIGNATURES["up"]
    reading: Reading | None = None
    dropped: Relation = Relation.INDEPENDENCE
    phrase_dropped: Relation = Relation.FORWARD
    scale: str | None = None
    grades: Sequence[str] = ()
    vague: bool = False
    bounds: str | None = None
    definite: bool = False
    names_one: bool = False
    is_limit: bool = False
    is_doubtful: bool = False
    unlicensed: str | None = None
    free_choice: bool = False
    factive: bool = False
    complements: Sequence[str] = ()
    only_over: str | None = None
    outscopes_negation: bool = False

    @property
    def is_article(self) -> bool:
        """It only introduces things, as "a", "the", "some" and "two" do."""
        return self.definite or self.names_one or self.bounds == "bare"


class OperatorMatch(NamedTuple):
    """An operator at tokens `start` to `stop`, with its amounts and the tokens that spell them."""

    operator: Operator
    start: int
    stop: int
    amounts: tuple[Amount, ...] = ()
    number_tokens: tuple[int, ...] = ()

    @property
    def tokens(self) -> frozenset[int]:
        return frozenset(range(self.start, self.stop))


class ScopedOperator(NamedTuple):
    """An operator in a sentence. `head` is the token that it modifies, marks or determines."""

    match: OperatorMatch
    head: int
    scope: frozenset[int] = frozenset()
    restrictor: frozenset[int] = frozenset()

    @property
    def operator(self) -> Operator:
        return self.match.operator


def matches_at(words: Sequence[str], lemmas: Sequence[str], start: int) -> list[OperatorMatch]:
    """Every row that fits at `start`, the longest first."""
    table = patterns_by_first_word()
    found = []
    if words[start] not in table and lemmas[start] not in table and not read_amount(words, start):
        return []
    words, lemmas = tuple(words), tuple(lemmas)
    following = words[start + 1] if start + 1 < len(words) else ""
    may_be_a_value = read_amount(words, start + 1) or read_moment(words, start + 1)
    is_amount = read_amount(words, start)
    for first in dict.fromkeys([words[start], lemmas[start], *["#"] * bool(is_amount)]):
        for pattern, operator in table.get(first, ()):
            second = pattern[1] if len(pattern) > 1 and first != "#" else following
            if second != following and not (may_be_a_value and second in _READERS):
                continue
            spelled = (
                lemmas
                if operator.kind is OperatorKind.PREDICATE and first != words[start]
                else words
            )
            if match := _match(pattern, operator, spelled, start):
                found.append(match)
    return sorted(found, key=lambda match: (-match.stop, match.operator.bounds == "bare"))


@cache
def operator_named(word: str) -> Operator:
    return matches_at([word], [word], 0)[0].operator


@lru_cache(16)  # dozens of rows try the same place in turn
def _read(part: str, words: tuple[str, ...], position: int) -> Amount | None:
    return _READERS[part](words, position)


def _match(
    pattern: Pattern, operator: Operator, words: tuple[str, ...], start: int
) -> OperatorMatch | None:
    position, amounts = start, []
    number_tokens: list[int] = []
    for part in pattern:
        if part not in _READERS and position < len(words) and words[position] == part:
            position += 1
        elif part in _READERS and (amount := _read(part, words, position)):
            amounts.append(amount)
            number_tokens += (t for t in range(position, amount.stop) if is_numeral(words[t]))
            position = amount.stop
        else:
            return None
    return OperatorMatch(operator, start, position, tuple(amounts), tuple(number_tokens))


@cache
def patterns_by_first_word() -> dict[str, list[tuple[Pattern, Operator]]]:
    table = defaultdict(list)
    for row in operator_rows():
        operator = _read_row(OperatorKind(row.kind), row.properties)
        for pattern in row.patterns:
            table[pattern[0]].append((pattern, operator))
    return dict(table)


def _read_row(kind: OperatorKind, row: dict[str, Any]) -> Operator:
    for key in row.keys() & {"restrictor", "scope", "number"}:
        row[key] = SIGNATURES[row[key]]
    for key in row.keys() & {"dropped", "phrase_dropped"}:
        row[key] = Relation(row[key])
    if reading := row.get("reading"):
        row["reading"] = Reading(SIGNATURES[reading["restrictor"]], reading["assumes"])
    if kind in (OperatorKind.DETERMINER, OperatorKind.MODAL):
        row["scale"] = kind
    return Operator(kind=kind, **row)
