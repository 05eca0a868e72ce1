"""Check a pair written as one line, with a sign between its texts.

">" follows, "=" follows both ways, "!" contradicts, "#" is shown not to follow, "?" is not proved,
and "~" is neither proved nor refuted.
"""

from treewise.judging.reasons import give_reason
from treewise.logic.evidence import NO_EVIDENCE

VERDICTS = {">": "entailment", "=": "entailment", "!": "contradiction", "#": "neutral"}


def without_guesses(evidence):
    """What is left of it if the network confirms no guess, and overrules nothing else."""
    return NO_EVIDENCE.proof if evidence.is_a_guess else evidence.proof


def split(line):
    sign = next(sign for sign in ">=!#?~" if f" {sign} " in line)
    premise, hypothesis = line.split(f" {sign} ")
    return premise, sign, hypothesis


def check(prove, line):
    premise, sign, hypothesis = split(line)
    proof = prove(premise, hypothesis)
    if sign == "?":
        assert proof.verdict != "entailment", give_reason(proof)
    elif sign == "~":
        assert proof.verdict in ("neutral", "cannot tell"), give_reason(proof)
    else:
        assert proof.verdict == VERDICTS[sign], give_reason(proof)
    if sign in ">=":
        back = prove(hypothesis, premise)
        assert (back.verdict == "entailment") == (sign == "="), give_reason(back)
