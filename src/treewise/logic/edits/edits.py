"""Turn an alignment into edits, each with the relation of its old words to its new ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from treewise.logic.alignment.align import Alignment, Pair
from treewise.logic.analysis.constructions import RULE
from treewise.logic.analysis.operators import OperatorMatch, ScopedOperator, operator_named
from treewise.logic.analysis.sentence import Word
from treewise.logic.analysis.tree import Tree
from treewise.logic.analysis.verbs import verb_group
from treewise.logic.edits.forms import change_of_form
from treewise.logic.edits.gaps import Gaps
from treewise.logic.edits.scales import clash_as_exact, compare
from treewise.logic.lexicon.lexicon import Lexicon, Term
from treewise.logic.lexicon.wordnet import NOUN
from treewise.logic.relations import Relation

SHARED_REFERENCE = "both texts speak of the same things and occasion"
EXACT_NUMBERS = "a bare number means exactly that many"
_SEPARATE_CLAIMS = ("tense", "mood")
_CLOTHING = Term(("clothing",), NOUN)
_PLACE_PREPOSITIONS = ("in", "to", "from", "at", "inside", "into")
_FUNCTION_WORDS = {
    ("and", "or"): Relation.FORWARD,
    ("and", "but"): Relation.EQUIVALENCE,
    ("with", "without"): Relation.ALTERNATION,
    ("if", "when"): Relation.EQUIVALENCE,
    ("if and only if", "if"): Relation.FORWARD,
    ("if and only if", "only if"): Relation.FORWARD,
    ("even if", "if"): Relation.FORWARD,
    ("if", "only if"): Relation.INDEPENDENCE,
}
_FUNCTION_WORDS |= {(new, old): r.converse for (old, new), r in _FUNCTION_WORDS.items()}


@dataclass(frozen=True, kw_only=True, eq=False)
class Edit:
    """Replace a run of the premise's words by a run of the hypothesis's. One may be empty.

    Attributes:
        runs: The two runs.
        top: The word that gives the edit its place in the sentence, on the `side` that has one.
        relation: Of the old words to the new; None if it is not known.
        granted: A stronger relation that holds if one grants the `assumption`.
        also: Edits that are made in the same step.
    """

    kind: str
    runs: Pair
    top: int
    relation: Relation | None
    granted: Relation | None = None
    assumption: str = SHARED_REFERENCE
    also: tuple["Edit", ...] = ()

    @property
    def side(self) -> int:
        return 0 if self.runs.premise else 1

    @property
    def parts(self) -> tuple["Edit", ...]:
        return (self, *self.also)


def find_edits(alignment: Alignment, lexicon: Lexicon) -> list[Edit]:
    edits = [edit for pair in alignment.pairs for edit in _replacements(alignment, pair, lexicon)]
    edits += [*_gaps(alignment, 0, lexicon), *_gaps(alignment, 1, lexicon)]
    return [_as_free_choice(alignment, edit) for edit in edits]


def _replacements(alignment: Alignment, pair: Pair, lexicon: Lexicon) -> Iterator[Edit]:
    a, b = alignment.words(pair)
    top = pair.premise[-1 if a.is_content else 0]  # "ice cream", but "look at"
    edit = Edit(kind="word", runs=pair, top=top, relation=None)
    is_single = len(pair.premise) == len(pair.hypothesis) == 1
    if is_single and (kind := change_of_form(alignment, a, b)):
        yield replace(
            edit, kind=kind, relation=Relation.INDEPENDENCE if kind in _SEPARATE_CLAIMS else None
        )
    elif a.scoped and b.scoped and a.scoped.operator.scale and b.scoped.operator.scale:
        if not a.same_as(b) or a.scoped.operator is not b.scoped.operator:
            yield _on_a_scale(edit, a.scoped.match, b.scoped.match)
    elif is_single and a.same_as(b):
        return
    elif a.is_identifier and b.is_identifier:
        # The version cannot be both 1 and 2, but a fault may be in both.
        tree = alignment.texts[0].tree
        is_suffix = a.token > 1 and tree.words[a.token - 1] == "-"
        is_predicate = any(tree.has(t, ("cop",)) for t in (a.token, a.token - 2 * is_suffix))
        clash = Relation.ALTERNATION if is_predicate else None
        yield replace(edit, kind="identifier", relation=Relation.INDEPENDENCE, granted=clash)
    else:
        relation = _lexical_relation(alignment, pair, lexicon)
        if relation is not Relation.ALTERNATION:
            yield replace(edit, relation=relation)
        elif _is_elsewhere(alignment, a, b):
            yield edit
        elif _allows_both(alignment.texts[0].tree, a):
            yield replace(edit, relation=Relation.INDEPENDENCE)
        elif alignment.texts[0].tree.has(a.token, ("cop",)):
            yield replace(edit, relation=relation)
        else:  # one can see both a red car and a green one, though one car cannot be both
            yield replace(edit, relation=Relation.INDEPENDENCE, granted=relation)


def _allows_both(tree: Tree, word: Word) -> bool:
    """To ask about, to have or to have ever done one thing leaves room for its opposite."""
    verb = next((token for token in tree.ancestors(word.token) if tree.upos[token] == "VERB"), None)
    if verb is None or word.term.pos != NOUN:
        return tree.is_question
    is_habit = tree.xpos[verb] == "VBP" and tree.words[0] in ("we", "they", "i")
    return tree.is_question or is_habit or bool({"has", "have"} & set(verb_group(tree, verb)))


def _is_elsewhere(alignment: Alignment, a: Word, b: Word) -> bool:
    """If the premise has a woman as well as a man, "woman" for "man" is no clash."""
    premise, hypothesis = alignment.texts
    unpaired = (
        (b, [word for i, word in enumerate(premise.words) if i not in alignment.partners[0]]),
        (a, [word for i, word in enumerate(hypothesis.words) if i not in alignment.partners[1]]),
    )
    return any(word.same_as(other) for word, others in unpaired for other in others)


def _on_a_scale(edit: Edit, old: OperatorMatch, new: OperatorMatch) -> Edit:
    kind = "amount" if old.amounts and new.amounts else "quantifier"
    edit = replace(edit, kind="modal" if old.operator.kind == "modal" else kind)
    is_defined = old.operator.grades or old.operator.bounds
    values = [[a._replace(stop=0) for a in match.amounts] for match in (old, new)]
    if is_defined and old.operator is new.operator and values[0] == values[1]:
        return replace(edit, relation=Relation.EQUIVALENCE)
    relation = compare(old, new)
    if relation and not relation.excludes and clash_as_exact(old, new):
        granted = Relation.ALTERNATION
        return replace(
            edit, relation=Relation.INDEPENDENCE, granted=granted, assumption=EXACT_NUMBERS
        )
    if new.operator is operator_named("the") or (new.operator.definite and new.amounts):
        as_indefinite = new._replace(operator=replace(new.operator, definite=False))
        return replace(edit, relation=relation, granted=compare(old, as_indefinite))
    return replace(edit, relation=relation)


def _lexical_relation(alignment: Alignment, pair: Pair, lexicon: Lexicon) -> Relation | None:
    (premise, hypothesis), (a, b) = alignment.texts, alignment.words(pair)
    if a.scoped and b.scoped and a.kind == "marker" and a.scoped.operator is b.scoped.operator:
        return Relation.EQUIVALENCE if a.scoped.operator.name else None
    if relation := _FUNCTION_WORDS.get((a.name, b.name)):
        return relation
    degrees = {premise.tree.xpos[a.token], hypothesis.tree.xpos[b.token]}
    if degrees == {"JJR"} and lexicon.are_opposite_degrees(a.spelling, b.spelling):
        return Relation.ALTERNATION
    if len(degrees) > 1 and degrees <= {"JJ", "JJR", "JJS"}:
        return None  # "older" is not "old"
    cases = {premise.tree.words[case] for case in premise.tree.children(a.token, ("case",))}
    terms = premise.term(pair.premise), hypothesis.term(pair.hypothesis)
    if {a.spelling, b.spelling} == {"in", "wear"}:
        worn = (
            w for w in premise.words[pair.premise.stop :][:4] if lexicon.is_kind(w.term, _CLOTHING)
        )
        return Relation.EQUIVALENCE if any(worn) else None
    return lexicon.relate(*terms, as_places=not cases.isdisjoint(_PLACE_PREPOSITIONS))


def _gaps(alignment: Alignment, side: int, lexicon: Lexicon) -> Iterator[Edit]:
    text = alignment.texts[side]
    for drop in Gaps(text, alignment.partners[side], lexicon).drops():
        runs = Pair(range(0), drop.words) if side else Pair(drop.words, range(0))
        relation = drop.relation.converse if side and drop.relation else drop.relation
        edit = Edit(kind=drop.kind, runs=runs, top=drop.top, relation=relation)
        if drop.kind == "quantifier" and (scoped := text[drop.top].scoped):
            bare = _bare_noun(alignment, side, scoped)
            edit = _on_a_scale(edit, *((bare, scoped.match) if side else (scoped.match, bare)))
        yield edit


def _bare_noun(alignment: Alignment, side: int, determiner: ScopedOperator) -> OperatorMatch:
    """What the other text means by leaving the determiner out."""
    noun = alignment.partners[side].get(alignment.texts[side].word_at.get(determiner.head, -1))
    context = () if noun is None else alignment.texts[1 - side][noun].context
    is_rule = any(argument.operator is RULE for argument in context)
    is_universal = is_rule and determiner.operator.scope.direction > 0
    return OperatorMatch(operator_named("every" if is_universal else "some"), 0, 0)


def _as_free_choice(alignment: Alignment, edit: Edit) -> Edit:
    """Leave to take tea or coffee is leave to take tea, and "up to 3" allows "up to 2"."""
    if edit.kind not in ("disjunct", "amount") or not edit.relation:
        return edit
    words = [text[run[-1]] for text, run in zip(alignment.texts, edit.runs, strict=True) if run]
    if edit.kind == "amount" and not all(
        w.scoped and w.scoped.operator.bounds in ("at most", "below", "between") for w in words
    ):
        return edit
    innermost = [
        next(
            (
                f.operator
                for f in word.context
                if f.operator.kind == "modal" or f.signature.direction < 0
            ),
            None,
        )
        for word in words
    ]
    is_permitted = all(operator and operator.free_choice for operator in innermost)
    return replace(edit, relation=edit.relation.converse) if is_permitted else edit
