"""Carry an edit's relation up through the operators above it, as they stand at that step.

An operator may itself be edited, so each has a form before its edit and a form after.
"""

from collections.abc import Iterator
from typing import NamedTuple

from treewise.logic.alignment.align import Alignment
from treewise.logic.analysis.constructions import ASIDE, DISJUNCTION
from treewise.logic.analysis.operators import OperatorKind
from treewise.logic.analysis.polarity import Argument, direction
from treewise.logic.analysis.sentence import MarkedSentence
from treewise.logic.edits.edit import SHARED_REFERENCE, Edit, EditKind
from treewise.logic.relations import Relation

EXISTENCE = "the things that a quantifier ranges over exist"

Done = frozenset[Edit]
# A word of either text, as (side, index). A paired word goes by its place in the premise.
Place = tuple[int, int]


class _Placed(NamedTuple):
    argument: Argument
    text: MarkedSentence

    @property
    def words(self) -> str:
        match = self.argument.scoped.match
        return " ".join(self.text.tree.parse.phrase(match.start, match.stop).split())

    @property
    def is_referential(self) -> bool:
        """Whether it can pick out particular things, as "a dog" can and "some dogs" does not."""
        scoped, tree = self.argument.scoped, self.text.tree
        operator = scoped.operator
        if operator is ASIDE:
            return True
        is_one = tree.words[scoped.match.start] == "one" or not tree.is_plural(scoped.head)
        return operator.is_article and (is_one or not operator.names_one)


class _Layer(NamedTuple):
    """One operator above an edit, and the edit that changes that operator, if any."""

    position: float  # among the words of the lower edit's own side
    place: Place
    slot: str
    edit: Edit | None
    before: _Placed | None
    after: _Placed | None


class Projection(NamedTuple):
    relation: Relation  # of the edit itself
    projected: Relation  # of the whole text before it to the whole text after
    direction: int
    operators: list[str]
    assumptions: list[str]


class Projector:
    def __init__(self, alignment: Alignment, edits: list[Edit]) -> None:
        self.edits = edits
        self._alignment = alignment
        self._editing: dict[Place, Edit] = {
            self._place(side, index): edit
            for edit in edits
            for part in edit.parts
            for side in (0, 1)
            for index in part.runs[side]
            if alignment.texts[side][index].scoped or not alignment.texts[side][index].is_content
        }
        # A later operator is inside an earlier one.
        self._layers = {e: sorted(self._above(e), key=lambda layer: -layer.position) for e in edits}

    def is_tangled(self, edit: Edit) -> bool:
        """Whether it changes an operator above another edit, or another changes one above it."""
        return any(
            layer.edit and edit in (lower, layer.edit)
            for lower, layers in self._layers.items()
            for layer in layers
        )

    def project(self, edit: Edit, done: Done, *, shares_reference: bool) -> Projection:
        """With `shares_reference`, "a dog" in one text is the very dog of the other."""
        active = [
            (layer.place, placed)
            for layer in self._layers[edit]
            if (placed := layer.after if layer.edit in done else layer.before)
        ]
        sign = direction(placed.argument.usual_signature for _, placed in active)
        relation, assumptions = edit.relation or Relation.INDEPENDENCE, []
        if edit.granted and (shares_reference if edit.granted.excludes else sign > 0):
            relation, assumptions = edit.granted, [edit.assumption]

        # "A dog" is the very dog of the other text only if that names one too.
        unshared = {
            layer.place
            for layer in self._layers[edit]
            if not all(each.is_referential for each in (layer.before, layer.after) if each)
        }

        def given_existence(place: Place, relation: Relation) -> Relation:
            assumptions.append(EXISTENCE)
            return relation if self._is_vouched_for(place, done) else Relation.INDEPENDENCE

        projected = relation
        if self._needs_existence(edit, relation):
            projected = given_existence(self._place(edit.side, edit.top), relation)
        for place, placed in active if relation is not Relation.EQUIVALENCE else ():
            argument = placed.argument
            if projected.excludes and shares_reference and place not in unshared:
                projected = Relation.ALTERNATION
                assumptions.append(SHARED_REFERENCE)
                continue
            projected = argument.usual_signature.project(projected)
            operator = argument.operator
            is_quantifier = operator.kind is OperatorKind.DETERMINER and not operator.definite
            if is_quantifier and (projected.excludes or projected.covers):
                projected = given_existence(place, projected)
            assumptions += [argument.reading.assumes] if argument.reading else []
        causes = [
            p.words
            for _, p in active
            if p.argument.usual_signature.direction != 1 and not _is_wordless(p.argument)
        ]
        return Projection(relation, projected, sign, causes, list(dict.fromkeys(assumptions)))

    def _needs_existence(self, edit: Edit, relation: Relation) -> bool:
        """From "every" to "some" or to "no" is a step only if there is something to count."""
        is_two_way = relation in (Relation.EQUIVALENCE, Relation.NEGATION)
        if edit.kind is not EditKind.QUANTIFIER or is_two_way:
            return False
        sides = zip(self._alignment.texts, edit.runs, strict=True)
        operators = (
            scoped.operator for text, run in sides if run and (scoped := text[run[-1]].scoped)
        )
        return any(
            operator.kind is OperatorKind.DETERMINER
            and not (operator.definite or operator.bounds)
            and (edit.also or operator.restrictor.direction != operator.scope.direction)
            for operator in operators
        )

    def _is_vouched_for(self, quantifier: Place, done: Done) -> bool:
        """Each text vouches for its own noun phrase, but not for a blend of the two."""
        states = {
            edit in done
            for edit, layers in self._layers.items()
            if edit.relation is not Relation.EQUIVALENCE
            and any((layer.place, layer.slot) == (quantifier, "restrictor") for layer in layers)
        }
        return len(states) < 2

    def _place(self, side: int, index: int) -> Place:
        partner = self._alignment.partners[side].get(index)
        return (0, partner) if side and partner is not None else (side, index)

    def _above(self, edit: Edit) -> Iterator[_Layer]:
        side, partners = edit.side, self._alignment.partners
        own, other = self._alignment.texts[side], self._alignment.texts[1 - side]

        def layer(
            position: float,
            place: Place,
            argument: Argument,
            here: _Placed | None,
            there: _Placed | None,
        ) -> _Layer:
            before, after = (there, here) if side else (here, there)
            return _Layer(position, place, argument.slot, self._editing.get(place), before, after)

        for argument in own[edit.top].context:
            index = own.word_after(argument.scoped.match.start)
            place, placed = self._place(side, index), _Placed(argument, own)
            if _is_wordless(argument):
                yield _Layer(index - 0.5, place, argument.slot, None, placed, placed)
            elif place not in self._editing:
                yield _Layer(index, place, argument.slot, None, placed, placed)
            elif self._editing[place] is not edit:
                scoped = other[partners[side][index]].scoped if index in partners[side] else None
                across = scoped and _Placed(Argument(scoped, argument.slot), other)
                yield layer(index, place, argument, placed, across)

        # Operators that only the other text has.
        for argument in self._arguments_across(edit):
            index = other.word_after(argument.scoped.match.start)
            place = self._place(1 - side, index)
            if index not in partners[1 - side] and self._editing.get(place, edit) is not edit:
                paired = (
                    partners[1 - side][i] for i in range(index, -1, -1) if i in partners[1 - side]
                )
                position = next(paired, -1) + 0.5
                if all(edit.runs) or position < edit.top:
                    yield layer(position, place, argument, None, _Placed(argument, other))

    def _arguments_across(self, edit: Edit) -> list[Argument]:
        """The context in the other text: for a gap, that of the nearest paired word above it."""
        text, other = self._alignment.texts[edit.side], self._alignment.texts[1 - edit.side]
        partners = self._alignment.partners[edit.side]
        anchor = next((index for index in text.path_up(edit.top) if index in partners), None)
        if anchor is None:
            return []
        partner = other[partners[anchor]]
        is_outside = text[edit.top].kind is OperatorKind.DETERMINER and anchor != edit.top
        arguments = (argument for argument in partner.context if not _is_wordless(argument))
        return [a for a in arguments if not (is_outside and a.scoped.head == partner.token)]


def _is_wordless(argument: Argument) -> bool:
    """No edit removes such a construction, since it has no word of its own."""
    operator = argument.operator
    return operator.kind is OperatorKind.CONSTRUCTION and operator is not DISJUNCTION
