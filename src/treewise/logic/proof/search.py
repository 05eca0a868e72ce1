"""Find an order of the edits in which the truth of each text follows from the one before."""

from collections.abc import Iterator
from typing import NamedTuple

from treewise.logic.edits.edit import Edit
from treewise.logic.proof.projection import Done, Projection, Projector

# A count of steps bounds the time as a clock would, and gives the same answer on every machine.
MAX_STEPS = 3000


class ProofStep(NamedTuple):
    edit: Edit
    projection: Projection
    truth: bool | None  # of the text after the edit, given the premise


class OutOfStepsError(Exception):
    """The search stopped before it had tried every order."""


def search(projector: Projector, *, goal: bool, shares_reference: bool) -> list[ProofStep] | None:
    """Steps that lead from the true premise to a hypothesis whose truth is `goal`."""
    edits = projector.edits
    # An edit that no other touches has one effect at any time, so its place is not searched.
    untangled = [edit for edit in edits if not projector.is_tangled(edit)]
    seen: set[tuple[Done, bool]] = set()
    n_steps = 0

    def steps(done: Done, truth: bool) -> Iterator[ProofStep]:
        nonlocal n_steps
        for edit in (edit for edit in edits if edit not in done):
            if (n_steps := n_steps + 1) > MAX_STEPS:
                raise OutOfStepsError
            projection = projector.project(edit, done, shares_reference=shares_reference)
            after = projection.projected.truth_after(truth)
            # Words added to a false text may be ones that it presupposes, so that its negation is
            # no truer. On the way to an entailment, a false text must therefore turn true at once.
            if after is not None and (truth or after or not goal):
                yield ProofStep(edit, projection, after)

    def extend(done: Done, truth: bool) -> list[ProofStep] | None:
        if len(done) == len(edits):
            return [] if truth == goal else None
        if (done, truth) in seen:
            return None
        seen.add((done, truth))
        for step in steps(done, truth):
            if (rest := extend(done | {step.edit}, bool(step.truth))) is not None:
                return [step, *rest]
            if goal and step.edit in untangled and step.truth == truth:
                break
        return None

    return extend(frozenset(), True)


def in_text_order(projector: Projector) -> list[ProofStep]:
    """The edits one after another, to show where the truth is lost when no order keeps it."""
    steps: list[ProofStep] = []
    truth: bool | None = True
    for edit in projector.edits:
        projection = projector.project(
            edit, frozenset(s.edit for s in steps), shares_reference=False
        )
        truth = None if truth is None else projection.projected.truth_after(truth)
        steps.append(ProofStep(edit, projection, truth))
    return steps
