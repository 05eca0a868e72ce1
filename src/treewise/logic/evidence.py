"""What the prover hands over: a proof, and what it still takes on trust."""

from typing import NamedTuple

from treewise.results import Proof, Verdict
from treewise.syntax.sentence import Sentence

PROVED = ("entailment", "contradiction")


class Question(NamedTuple):
    """A pair for the network, with no operator that would reverse the answer.

    A step that logic only guesses needs the network's clear assent. Any other stands unless the
    network is against it.
    """

    premise: Sentence
    hypothesis: Sentence
    expected: Verdict = "entailment"
    is_a_guess: bool = False


class Evidence(NamedTuple):
    """The proof holds if each question gets the label that it expects.

    Attributes:
        is_decisive: Whether the verdict is better than a network's. Some neutrals are not.
        otherwise: The neutral that holds in its place if a question does not, where one is known.
    """

    proof: Proof
    questions: tuple[Question, ...] = ()
    is_decisive: bool = False
    otherwise: Proof | None = None

    @property
    def is_a_guess(self) -> bool:
        return any(question.is_a_guess for question in self.questions)


NO_EVIDENCE = Evidence(Proof(verdict="cannot tell", is_close=False))
