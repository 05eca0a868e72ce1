"""What the prover hands over: a proof, and what it still takes on trust."""

from enum import Enum, auto
from typing import NamedTuple

from treewise.results import Proof, Verdict
from treewise.syntax.sentence import Sentence

PROVED = ("entailment", "contradiction")


class Doubt(Enum):
    """Why a question is asked."""

    PARSE = auto()  # the steps are sure, if the trees are right
    STEP = auto()  # a word's sense or a droppable phrase, with the operators above it taken away
    PLAIN = auto()  # the same in a pair with no logic in it, which a network judges as well
    LIKELY = auto()  # logic does not know the step, but most steps of its shape hold


class Question(NamedTuple):
    """A pair for the network, with no operator that would reverse the answer."""

    premise: Sentence
    hypothesis: Sentence
    expected: Verdict = "entailment"
    doubt: Doubt = Doubt.STEP


class Evidence(NamedTuple):
    """The proof holds if each question gets the label that it expects.

    Attributes:
        is_decisive: Whether the verdict is better than a network's. Some neutrals are not.
        is_likely: Whether there is no proof only because a likely step is not known to be safe.
    """

    proof: Proof
    questions: tuple[Question, ...] = ()
    is_decisive: bool = False
    is_likely: bool = False

    @property
    def is_a_guess(self) -> bool:
        return any(question.doubt is Doubt.LIKELY for question in self.questions)


NO_EVIDENCE = Evidence(Proof(verdict="cannot tell", is_close=False))
