import pytest

from tests.logic.verdicts import without_guesses
from treewise.logic.prover import Prover
from treewise.model.inputs import read_text
from treewise.syntax.parser import bundled_parser


@pytest.fixture(scope="session")
def parse():
    return lambda text: bundled_parser().parse([read_text(text, max_tokens=1000)])[0]


@pytest.fixture(scope="session")
def prove(parse):
    plain = Prover()

    def prove(premise, hypothesis, facts=None):
        prover = Prover(facts) if facts else plain
        return without_guesses(prover.examine(parse(premise), parse(hypothesis)))

    return prove
