"""What it means to put one word in the place of another."""

from dataclasses import replace
from itertools import combinations

from treewise.english import words
from treewise.english.wordnet import ADJECTIVE, VERB
from treewise.logic.alignment.align import Alignment, Pair
from treewise.logic.analysis.operators import OperatorKind, OperatorMatch, operator_named
from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.analysis.verbs import Tense, tense
from treewise.logic.edits.edit import EXACT_NUMBERS, Basis, Edit, EditKind
from treewise.logic.edits.forms import change_of_form
from treewise.logic.edits.scales import compare
from treewise.logic.lexicon.lexicon import Lexicon, Term
from treewise.logic.relations import Relation

_FUNCTION_WORDS = {
    ("and", "or"): Relation.FORWARD,
    ("and", "but"): Relation.EQUIVALENCE,
    ("with", "without"): Relation.ALTERNATION,
    ("if", "when"): Relation.EQUIVALENCE,
    ("if and only if", "if"): Relation.FORWARD,
    ("if and only if", "only if"): Relation.FORWARD,
    ("even if", "if"): Relation.FORWARD,
}
_FUNCTION_WORDS |= dict.fromkeys(
    [*combinations(("if", "only if", "unless"), 2), ("even if", "only if"), ("even if", "unless")],
    Relation.INDEPENDENCE,
)
_FUNCTION_WORDS |= {(new, old): r.converse for (old, new), r in _FUNCTION_WORDS.items()}


def replacement(alignment: Alignment, pair: Pair, lexicon: Lexicon) -> Edit | None:
    """None if the two runs say the same in the same words."""
    a, b = alignment.words(pair)
    top = pair.premise[-1 if a.is_content else 0]  # "ice cream", but "look at"
    edit = Edit(alignment.texts, EditKind.WORD, pair, top)
    is_single = len(pair.premise) == len(pair.hypothesis) == 1
    if is_single and (change := change_of_form(alignment, pair, lexicon)):
        return replace(edit, kind=change[0], relation=change[1])
    if a.scoped and b.scoped and a.scoped.operator.scale and b.scoped.operator.scale:
        if a.same_as(b) and a.scoped.operator is b.scoped.operator:
            return None
        return _with_its_setting(
            alignment, on_a_scale(edit, a.scoped.match, b.scoped.match), lexicon
        )
    if is_single and a.same_as(b):
        return None
    if a.is_identifier and b.is_identifier:
        # The version cannot be both 1 and 2, but a fault may be in both.
        tree = alignment.texts[0].tree
        is_suffix = a.token > 1 and tree.words[a.token - 1] == "-"
        is_predicate = any(tree.has(t, ("cop",)) for t in (a.token, a.token - 2 * is_suffix))
        clash = Relation.ALTERNATION if is_predicate and not tree.is_question else None
        return replace(
            edit, kind=EditKind.IDENTIFIER, granted=clash, relation=clash and Relation.INDEPENDENCE
        )
    is_one_marker = a.kind is OperatorKind.MARKER and a.name == b.name
    if relation := Relation.EQUIVALENCE if is_one_marker else _FUNCTION_WORDS.get((a.name, b.name)):
        edit = replace(edit, kind=EditKind.CONDITION if a.kind or b.kind else EditKind.DISJUNCT)
        return _related(alignment, edit, relation)
    return _by_the_lexicon(alignment, edit, lexicon)


def on_a_scale(edit: Edit, old: OperatorMatch, new: OperatorMatch) -> Edit:
    """Two quantifiers, modals or amounts."""
    if old.amounts and new.amounts:
        edit = replace(edit, kind=EditKind.AMOUNT, basis=Basis.ARITHMETIC)
    else:
        is_modal = old.operator.kind is OperatorKind.MODAL
        edit = replace(edit, kind=EditKind.MODAL if is_modal else EditKind.QUANTIFIER)
    values = [[a._replace(stop=0) for a in match.amounts] for match in (old, new)]
    is_defined = old.operator.grades or old.operator.bounds
    if is_defined and old.operator is new.operator and values[0] == values[1]:
        return replace(edit, relation=Relation.EQUIVALENCE)
    relation = compare(old, new)
    bounds = {old.operator.bounds, new.operator.bounds}
    if relation is Relation.EQUIVALENCE and bounds == {"bare", "at least"}:
        relation = Relation.FORWARD if old.operator.bounds == "bare" else Relation.REVERSE
    # A bare count may mean at least that many, or exactly that many.
    as_exact = compare(*map(_as_exact, (old, new))) if old.amounts and new.amounts else None
    if relation and as_exact and as_exact.excludes and not relation.excludes:
        edit = replace(edit, granted=Relation.ALTERNATION, assumption=EXACT_NUMBERS)
        return replace(edit, relation=Relation.INDEPENDENCE)
    if as_exact is Relation.FORWARD and relation not in (as_exact, Relation.EQUIVALENCE):
        return edit
    if relation and relation.excludes and any(amount.is_moment for amount in old.amounts):
        # It may have rained in May and in June.
        return replace(edit, relation=Relation.INDEPENDENCE, granted=Relation.ALTERNATION)
    is_a_part = " of" in edit.word.written and "all" not in old.operator.grades[:1]
    is_the = new.operator is operator_named("the") or (new.operator.definite and new.amounts)
    if is_the and not is_a_part:
        as_indefinite = new._replace(operator=replace(new.operator, definite=False))
        return replace(edit, relation=relation, granted=compare(old, as_indefinite))
    return replace(edit, relation=relation)


def _as_exact(match: OperatorMatch) -> OperatorMatch:
    is_bare = match.operator.bounds == "bare"
    return match._replace(operator=replace(match.operator, bounds="exactly")) if is_bare else match


def _with_its_setting(alignment: Alignment, edit: Edit, lexicon: Lexicon) -> Edit:
    """Two modals or amounts that exclude each other by the table may not in their sentences."""
    (premise, hypothesis), (a, b) = alignment.texts, alignment.words(edit.runs)
    if not (edit.may_exclude and a.scoped):
        return edit
    if b.is_number and (
        any(map(b.same_as, premise.words)) or any(map(a.same_as, hypothesis.words))
    ):
        return replace(edit, granted=None, relation=None)  # "in 1967 and in 1973"
    subjects = (word for word in premise.words[: edit.top] if word.role == "nsubj")
    is_agent = any(
        word.spelling in words.PEOPLE or lexicon.is_agent(word.term) for word in subjects
    )
    is_done_to = "nsubj:pass" in premise.tree.full_relations
    if {a.spelling, b.spelling} == {"may", "may not"} and not (is_agent or is_done_to):
        return replace(edit, relation=Relation.INDEPENDENCE)  # it may rain, and it may not
    is_a_date = any(amount.is_moment for amount in a.scoped.match.amounts)
    may_recur = is_a_date and words.ONCE.isdisjoint(premise.tree.lemmas)
    return replace(edit, granted=None) if may_recur else edit


def _by_the_lexicon(alignment: Alignment, edit: Edit, lexicon: Lexicon) -> Edit:
    (premise, hypothesis), (a, b) = alignment.texts, alignment.words(edit.runs)
    edit = replace(edit, basis=Basis.LEXICON)
    degrees = {premise.tree.xpos[a.token], hypothesis.tree.xpos[b.token]}
    if degrees == {"JJR"} and lexicon.are_opposite_degrees(a.spelling, b.spelling):
        return _related(alignment, edit, Relation.ALTERNATION)
    if len(degrees) > 1 and degrees <= {"JJ", "JJR", "JJS"}:
        return edit  # "older" is not "old"
    old, new = premise.term(edit.runs.premise), hypothesis.term(edit.runs.hypothesis)
    as_places = not words.PLACE_PREPOSITIONS.isdisjoint(premise.tree.prepositions(a.token))
    relation = lexicon.relate(old, new, as_places=as_places)
    if not relation or bool(a.scoped) != bool(b.scoped):  # "deny" is no kind of "have"
        return edit
    if relation.excludes and _are_idioms(premise, a, b, lexicon):
        return edit
    is_literal = old.pos != VERB and (a.is_name or lexicon.is_agent(old))
    if lexicon.needs_a_fact(old, new, as_places=as_places):
        edit = replace(edit, basis=Basis.FACT)
    elif not relation.excludes and not lexicon.holds_in_every_sense(
        old, new, as_places=as_places, is_literal=is_literal
    ):
        return replace(edit, likely=relation)  # to fire a clerk is not to shoot one
    return _related(alignment, edit, relation)


def _are_idioms(text: MarkedSentence, old: Word, new: Word, lexicon: Lexicon) -> bool:
    """Opposite particles need not make opposite verbs: "fill in" is "fill out"."""
    verbs = [word.term for word in text.words if word.term.pos == VERB and word.token < old.token]
    if old.spelling not in words.PARTICLES or not verbs:
        return False
    a, b = (Term(tuple(f"{v} {w.spelling}" for v in verbs[-1].forms), VERB) for w in (old, new))
    relation = lexicon.relate(a, b)
    return lexicon.knows(a) and lexicon.knows(b) and not (relation and relation.excludes)


def _related(alignment: Alignment, edit: Edit, relation: Relation) -> Edit:
    """Opposites clash only as the one thing that is said: a shop may both buy and sell."""
    if not relation.excludes:
        return replace(edit, relation=relation)
    premise, (old, new) = alignment.texts[0], alignment.words(edit.runs)
    tree = premise.tree
    is_elsewhere = any(word.same_as(new) for word in premise.words) and not old.same_as(new)
    if tree.is_question or is_elsewhere or words.LIMITS.intersection(tree.prepositions(old.token)):
        return edit
    if tree.has(old.token, ("cop", "aux") if old.term.pos == ADJECTIVE else ("cop",)):
        return replace(edit, relation=Relation.ALTERNATION)
    is_a_state = not words.STATES.isdisjoint((old.spelling, new.spelling))
    if edit.basis is Basis.FACT or is_a_state or _is_one_event(premise, old):
        return replace(edit, relation=Relation.INDEPENDENCE, granted=Relation.ALTERNATION)
    return edit


def _is_one_event(text: MarkedSentence, word: Word) -> bool:
    """Whether the word is a verb or its particle, and is neither a habit nor done to any things."""
    tree = text.tree
    verb = word.token if word.is_content or word.head is None else text[word.head].token
    if not word.is_content and word.spelling not in words.PARTICLES:
        return False
    is_habit = tense(tree, verb) is Tense.PRESENT and not tree.has(verb, ("aux",))
    objects = tree.subtree(*tree.children(verb, ("obj",)))
    is_any = any(tree.is_plural(o) or tree.words[o] in words.INDEFINITE_ARTICLES for o in objects)
    is_bare = is_any and words.DEFINITES.isdisjoint(tree.words[token] for token in objects)
    return (word.term.pos == VERB or not word.is_content) and not (is_habit or is_bare)
