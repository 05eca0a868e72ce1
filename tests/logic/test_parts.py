from contextlib import suppress
from fractions import Fraction
from itertools import product

import pint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treewise.api.facts import read_fact, read_facts
from treewise.english.units import UNITS, convert
from treewise.errors import InputError
from treewise.logic.amounts import read_amount, read_moment, value_in
from treewise.logic.analysis.operators import matches_at
from treewise.logic.edits.scales import compare
from treewise.logic.lexicon.facts import Fact
from treewise.logic.lexicon.lexicon import Lexicon, Term
from treewise.logic.relations import Relation
from treewise.syntax.tokeniser import tokenise


def words(text):
    return [token.norm for token in tokenise(text)]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("twenty-one dogs", 21, ""),
        ("two hundred and five", 205, ""),
        ("a dozen eggs", 12, ""),
        ("2.5 million", 2_500_000, ""),
        ("two three", 2, ""),
        ("$1,499.99", Fraction("1499.99"), "dollar"),
        ("0.5g", Fraction(1, 2), "gram"),
        ("10 per cent", 10, "share_in_100"),
    ],
)
def test_amounts(text, value, unit):
    amount = read_amount(words(text), 0)
    assert (amount.value, amount.unit) == (value, unit)


@pytest.mark.parametrize("text", ["007", "3.8.1", "a dog", "once you pay"])
def test_codes_and_words_are_no_amounts(text):
    assert read_amount(words(text), 0) is None


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        ("2 hours", "1 minute", 120),
        ("100 °C", "1 °F", 212),
        ("2 years", "1 month", 24),
        ("30 days", "1 month", None),
        ("5 business days", "1 day", None),
        ("$5", "€5", None),
        ("250 cents", "$1", Fraction(5, 2)),
        ("2 TB", "1 MB", 2_000_000),
        ("twice a day", "once a week", 14),
        ("$10 an hour", "$1 a day", None),
    ],
)
def test_units_convert_exactly_or_not_at_all(first, second, value):
    assert value_in(read_amount(words(first), 0), read_amount(words(second), 0)) == value


def test_physical_units_convert_as_in_pint():
    registry, value = pint.UnitRegistry(non_int_type=Fraction), Fraction(7, 3)
    known = [unit for unit in set(UNITS.values()) if unit in registry]
    assert len(known) >= 28
    for unit, wanted in product(known, known):
        quantity = registry.Quantity(value, unit)
        expected = quantity.to(wanted).magnitude if quantity.check(wanted) else None
        assert convert(value, unit, wanted) == expected, (unit, wanted)


def test_one_moment_has_many_spellings():
    def moment(text):
        return read_moment(words(text), 0)._replace(stop=0)

    assert moment("1 Oct 2023") == moment("October 1st, 2023") == moment("2023-10-01")
    assert moment("5 pm") == moment("17:00") != moment("5 am")
    assert read_moment(words("31 February 2023"), 0) is None


COUNTS = {
    "no": lambda n: n == 0,
    "some": lambda n: n > 0,
    "at least 2": lambda n: n >= 2,
    "at least 4": lambda n: n >= 4,
    "more than 2": lambda n: n > 2,
    "at most 2": lambda n: n <= 2,
    "fewer than 4": lambda n: n < 4,
    "exactly 2": lambda n: n == 2,
    "between 2 and 5": lambda n: 2 <= n <= 5,
}


def test_counting_quantifiers_relate_as_their_sets_do():
    values = [Fraction(n, 2) for n in range(20)]  # halves, since "2.5 cakes" is a count too
    for first, second in product(COUNTS, repeat=2):
        matches = (matches_at(words(text), words(text), 0)[0] for text in (first, second))
        relation = compare(*matches)
        for truth in (True, False):
            outcomes = {COUNTS[second](n) for n in values if COUNTS[first](n) == truth}
            expected = outcomes.pop() if len(outcomes) == 1 else None
            assert relation.truth_after(truth) == expected, (first, second)


@pytest.mark.parametrize(
    ("first", "second", "pos", "relation"),
    [
        ("poodles", "animal", "n", Relation.FORWARD),
        ("sofa", "couch", "n", Relation.EQUIVALENCE),
        ("move", "dance", "v", Relation.REVERSE),
        ("red", "scarlet", "a", Relation.REVERSE),
        ("scarlet", "blue", "a", Relation.ALTERNATION),
        ("lock", "unlock", "v", Relation.ALTERNATION),
        ("child", "baby", "n", Relation.REVERSE),
        ("cat", "man", "n", None),
        ("pig", "policeman", "n", None),
        ("taller", "tall", "a", None),
    ],
)
def test_lexicon(first, second, pos, relation):
    assert Lexicon().relate(Term((first,), pos), Term((second,), pos)) is relation


@pytest.mark.parametrize(
    "line",
    [
        "A MacBook Air is a kind of laptop.",
        "macbook air\tkind of\tLaptop",
        '"MacBook Air";"kind_of";"laptop"',
    ],
)
def test_a_fact_has_several_spellings(line):
    assert read_fact(line) == Fact("macbook air", "kind of", "laptop")


@pytest.mark.parametrize(
    "line",
    [
        "- a Zenbook is a kind of laptop",
        "12. A Zenbook is a type of laptop.",
        "• a Zenbook is a laptop  # from the catalogue",
        "“Zenbook” is a kind of ‘laptop’",
        "a **Zenbook** is a sort of `laptop`",
        "Zenbooks are a kind of laptop",
        "All Zenbooks are laptops",
        "Zenbook,kind of,laptops",
        "Zenbook means laptop // not a tablet",
    ],
)
def test_a_fact_works_as_people_write_it(prove, line):
    for pair in [
        ("She owns a Zenbook.", "She owns a laptop."),
        ("No laptops were sold.", "No Zenbooks were sold."),
    ]:
        assert prove(*pair).verdict != "entailment"
        assert prove(*pair, [read_fact(line)]).verdict == "entailment"


@pytest.mark.parametrize(
    "line",
    [
        "the sky is blue",
        "laptops are expensive",
        "no dog is a cat",
        "some dogs are pets",
        "a pug is not a kind of cat",
        "a pug is a kind of dog or toy",
        ",kind of,laptop",
        "red excludes Red",
        "pug,kind of,dog,checked",
    ],
)
def test_a_faulty_fact_is_refused(line):
    with pytest.raises(InputError):
        read_fact(line)


@given(
    st.lists(st.sampled_from([*'a,;\t"', "dog", " is a kind of ", " excludes ", " "])).map("".join)
    | st.text()
)
def test_any_line_is_a_fact_or_our_own_error(line):
    with suppress(InputError):
        assert all(read_fact(line)[::2])


def test_comments_in_a_list_of_facts_are_skipped():
    lines = ["# ours", "// theirs", "<!-- old -->", "", "PTO stands for paid leave"]
    assert list(read_facts(lines)) == [Fact("pto", "same as", "paid leave")]
