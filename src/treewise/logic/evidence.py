"""What the prover hands over: a proof, and what it still takes on trust."""

from enum import StrEnum, auto
from typing import NamedTuple

from treewise.results import Proof, Verdict
from treewise.syntax.sentence import Sentence

PROVED = ("entailment", "contradiction")


class Grounds(StrEnum):
    """What a verdict rests on. Verdicts with the same grounds are about equally often right."""

    GIVEN = auto()  # the user's facts, or the very same words: a network can add nothing
    OPERATORS = auto()  # changes of amounts, modals, negations and the like, and no others
    POLARITY = auto()  # words or phrases that change beside such an operator
    GUESS = auto()  # the same, with a step that logic only takes to be likely
    PLAIN = auto()  # a pair with no logic in it
    RESTATED = auto()  # a part of a text, or a text in other words


class Question(NamedTuple):
    """One step as a pair for the network, with no operator that would reverse the answer."""

    premise: Sentence
    hypothesis: Sentence
    expected: Verdict = "entailment"
    is_a_guess: bool = False


class Evidence(NamedTuple):
    """The proof holds if each question gets the label that it expects.

    Attributes:
        grounds: None if logic has no verdict to put forward.
        is_likely: Whether there is no proof only because a likely step is not known to be safe.
    """

    proof: Proof
    questions: tuple[Question, ...] = ()
    grounds: Grounds | None = None
    is_likely: bool = False

    @property
    def is_a_guess(self) -> bool:
        return any(question.is_a_guess for question in self.questions)


NO_EVIDENCE = Evidence(Proof(verdict="cannot tell", is_close=False))
