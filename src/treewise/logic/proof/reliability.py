"""Where a proof would mislead, and where logic is a better judge than a network without one."""

from collections.abc import Sequence
from itertools import pairwise

from treewise.english.wordnet import ADJECTIVE, NOUN, VERB
from treewise.english.words import ARTICLES, INDEFINITE_ARTICLES, ROLE_MARKERS
from treewise.logic.alignment.align import Alignment
from treewise.logic.analysis.sentence import SentencePair
from treewise.logic.analysis.verbs import is_episodic
from treewise.logic.edits.edit import Basis, Edit, EditKind
from treewise.logic.proof.search import ProofStep
from treewise.logic.relations import Relation

# Changes that a network overlooks, and that hardly ever leave a text true.
_OVERLOOKED = (EditKind.IDENTIFIER, EditKind.ROLES)
_OF_A_NOUN_PHRASE = (EditKind.QUANTIFIER, EditKind.AMOUNT, EditKind.WORD, EditKind.MODIFIER)
_VALUES = (EditKind.AMOUNT, EditKind.COMPARISON, EditKind.PUNCTUATION)
_BRINGING_MORE = {EditKind.PHRASE, EditKind.CONJUNCT}  # "two men and a woman" are three
_KEEPING_TRUTH = (Relation.FORWARD, Relation.EQUIVALENCE)
_MAX_UNKNOWN = _MAX_GAPS = 3


def is_close(alignment: Alignment, edits: list[Edit]) -> bool:
    """Whether the edits describe the pair, as they do not describe a loose paraphrase."""
    n_paired = sum(old.is_content for old, _ in map(alignment.words, alignment.pairs))
    n_fewest = min(sum(word.is_content for word in text.words) for text in alignment.texts)
    return sum(not edit.relation for edit in edits) <= _MAX_UNKNOWN and 2 * n_paired >= n_fewest


def rules_out_entailment(steps: Sequence[ProofStep]) -> bool:
    """The truth is lost at a logical step, and nothing else in the pair could make up for it."""
    edits = [step.edit for step in steps if step.edit.relation is not Relation.EQUIVALENCE]
    are_known = all(edit.relation or _is_overlooked(edit) for edit in edits)
    n_denials = sum(edit.may_exclude and edit.kind is not EditKind.AMOUNT for edit in edits)
    gaps = [edit for edit in edits if not edit.runs.hypothesis]
    parts = (edit for edit in gaps if edit.kind in (EditKind.CONJUNCT, EditKind.PHRASE))
    if len(gaps) == len(edits) <= _MAX_GAPS and any(map(_is_overlooked, parts)):
        return not n_denials
    may_add_up = {EditKind.AMOUNT, EditKind.CONJUNCT} <= {edit.kind for edit in edits}
    if may_add_up or not (are_known and n_denials < 2 and is_minimal(edits)):
        return False
    return any(
        (edit.is_logical or _is_overlooked(edit) or (len(steps) == 1 and _says_more(edit)))
        for edit in (step.edit for step in steps if not _may_keep_truth(step))
    )


def is_minimal(edits: list[Edit]) -> bool:
    """Whether each edit means what it seems to, as it may not where a text is put in other words.

    Operators and single words may change together. A phrase changes alone.
    """
    changes = [edit for edit in edits if edit.relation is not Relation.EQUIVALENCE]
    phrases = [
        edit
        for edit in changes
        if (edit.basis is Basis.ASSUMPTION and (edit.is_a_guess or max(map(len, edit.runs)) > 1))
        or edit.kind in (EditKind.EMBEDDING, EditKind.TENSE, EditKind.MOOD)
    ]
    gaps = [edit for edit in changes if edit.basis is Basis.ASSUMPTION and not all(edit.runs)]
    if not phrases:
        return len(gaps) <= _MAX_GAPS
    ways = {(edit.relation, edit.word.direction) for edit in changes}
    are_under_one = len(ways) == 1 and all(e.is_under_an_operator for e in changes)
    return len(changes) == 1 or (len(changes) <= _MAX_GAPS and are_under_one)


def may_contradict(steps: Sequence[ProofStep]) -> bool:
    """Whether two things clash, and only a doubtful reading or a phrase kept that from a proof."""
    clashes = [step for step in steps if _may_clash(step.edit)]
    is_narrowed = all(s.edit.kind in _OF_A_NOUN_PHRASE for s in steps if s not in clashes)
    return len(clashes) > 1 or any(
        step.edit.kind in _VALUES + _OVERLOOKED
        or (step.projection.projected.excludes and len(steps) > 1 and not is_narrowed)
        or step.edit.is_in_doubt
        for step in clashes
    )


def may_conflict(alignment: Alignment, edits: list[Edit]) -> bool:
    """Whether the texts speak of the same thing, unlike "the front door" and "the garage door"."""
    hypothesis, kinds = alignment.texts[1], {edit.kind for edit in edits}
    gaps = [edit for edit in edits if not all(edit.runs)]
    phrases = [edit for edit in gaps if edit.basis is Basis.ASSUMPTION]
    added = [edit.top for edit in phrases if edit.side]
    counts_others = EditKind.AMOUNT in kinds and (added or kinds & _BRINGING_MORE)
    # "If it rains, we cancel" leaves open that we do not cancel.
    loses_a_condition = any(edit.kind is EditKind.CONDITION and not edit.side for edit in gaps)
    if hypothesis.tree.is_question or counts_others or loses_a_condition:
        return False
    is_quantified = any(e.kind is EditKind.QUANTIFIER and e.is_logical for e in edits)
    is_exchange = 0 < len(added) < len(phrases)
    return is_quantified or not (is_exchange or any(map(hypothesis.is_in_subject, added)))


def may_both_hold(alignment: Alignment, edits: list[Edit]) -> bool:
    """Whether the one word that changes fills a place that has room for more.

    Who owns a cat may own a dog, and what is denied of the back door may hold of the front.
    """
    premise, changes = alignment.texts[0], [e for e in edits if e.kind is not EditKind.NEGATION]
    tree, kinds = premise.tree, (EditKind.WORD, *_OVERLOOKED)
    if len(changes) != 1 or changes[0].kind not in kinds:
        return False
    word, is_stative = changes[0].word, not is_episodic(tree, 0)
    if len(edits) > 1 or any(part.word.direction != 1 for part in changes[0].parts):
        return len(edits) > 1 and not changes[0].relation and premise.is_in_subject(changes[0].top)
    is_a_value = changes[0].may_exclude or (word.written[0].isdigit() and "." not in word.written)
    if tree.is_question or (changes[0].kind in _OVERLOOKED and not is_a_value):
        return True
    nouns = [word.token] if word.term.pos == NOUN else tree.children(word.token, ("obj",))
    openers = {tree.words[t] for noun in nouns for t in tree.children(noun, ("det", "cop"))}
    is_any = openers <= INDEFINITE_ARTICLES if openers else any(map(tree.is_plural, nouns))
    return (is_any and is_stative) or (tree.words[0] == "some" and word.term.pos != NOUN)


def has_other_roles(texts: SentencePair) -> bool:
    """The same words, with another after "from" or "if", or in another order in a formula."""
    old, new = ([w.spelling for w in text.words if w.spelling not in ARTICLES] for text in texts)
    if old == new or sorted(old) != sorted(new):
        return False
    after = [{pair for pair in pairwise(each) if pair[0] in ROLE_MARKERS} for each in (old, new)]
    return after[0] != after[1] or texts[0].tree.has_a_formula


def is_another_name(step: ProofStep) -> bool:
    """In plain prose, to add "or B" is to claim that B is an option, or another name for A."""
    edit, hypothesis = step.edit, step.edit.texts[1]
    if edit.kind is not EditKind.DISJUNCT or not edit.side or step.projection.direction < 1:
        return False
    is_quantified = any(s.restrictor and not s.operator.is_article for s in hypothesis.operators)
    is_a_clause = hypothesis.tree.is_clause(edit.word.token)
    return not (is_quantified or is_a_clause or "either" in hypothesis.tree.words)


def _may_keep_truth(step: ProofStep) -> bool:
    """To tighten a bound keeps a rule true, if it is one, and to round an amount keeps a report."""
    edit = step.edit
    if edit.relation is Relation.FORWARD and edit.kind is EditKind.AMOUNT:
        old = edit.texts[0][edit.runs.premise[-1]].scoped
        if old and old.operator.bounds == "bare" and step.projection.direction == 0:
            return True
    is_tightened = edit.relation is Relation.REVERSE and edit.is_in_doubt
    return is_tightened or step.projection.projected in _KEEPING_TRUTH


def _may_clash(edit: Edit) -> bool:
    is_other = edit.kind in _VALUES and edit.relation is Relation.INDEPENDENCE
    return edit.may_exclude or is_other or not edit.relation


def _says_more(edit: Edit) -> bool:
    """It brings in a new detail or kind. One verb for another is too often a mere rewording."""
    (premise, hypothesis), run = edit.texts, edit.runs.hypothesis
    telling = (NOUN, ADJECTIVE, VERB) if len(run) > 1 else (NOUN, ADJECTIVE)
    added = (word for word in hypothesis.words[run.start : run.stop] if word.term.pos in telling)
    is_narrower = edit.basis.needs_asking and edit.relation is Relation.REVERSE
    return is_narrower and any(not any(map(word.same_as, premise.words)) for word in added)


def _is_overlooked(edit: Edit) -> bool:
    """As the loss of "allegedly", of a particle or of one of a pair is, or a change of name."""
    is_known = edit.basis is Basis.TABLE and edit.relation is Relation.INDEPENDENCE
    sides = zip(edit.texts, edit.runs, strict=True)
    are_names = all(
        run and t[run[-1]].upos == "PROPN" and t.phrase(run).istitle() for t, run in sides
    )
    is_another = are_names and edit.kind is EditKind.WORD and not (edit.relation or edit.likely)
    return edit.kind in _OVERLOOKED or is_another or (is_known and not edit.side)
