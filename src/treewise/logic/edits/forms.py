"""Differences between two paired words that their lemmas do not show."""

from treewise.logic.alignment.align import Alignment
from treewise.logic.analysis.polarity import direction
from treewise.logic.analysis.sentence import Word
from treewise.logic.analysis.tree import Tree
from treewise.logic.analysis.verbs import PAST, is_ongoing, is_passive, tense, verb_group
from treewise.logic.lexicon.wordnet import ADJECTIVE, NOUN, VERB

_QUESTION_WORDS = ("who", "what", "which", "where", "why", "how")
_CASED_UNITS = ({"mW", "MW"}, {"kB", "kb"}, {"MB", "Mb"}, {"GB", "Gb"}, {"TB", "Tb"})
_ONE = {"a", "an", "one", "the"}


def change_of_form(alignment: Alignment, a: Word, b: Word) -> str | None:
    """The kind of change, if there is one that alters the meaning."""
    old, new = (text.tree for text in alignment.texts)
    if a.head is None and a.upos != "operator" and _asks(old) != _asks(new):
        return "mood"
    spelled = {tree.parse.tokens[word.stop - 1].text for tree, word in ((old, a), (new, b))}
    if spelled in _CASED_UNITS:
        return "unit"
    # Two parses may disagree, so the words themselves must differ.
    if verb_group(old, a.token) != verb_group(new, b.token):
        if alignment.keeps_order and _changes_voice(old, new, a, b):
            return "voice"
        if _changes_tense(old, new, a, b):
            return "tense"
        if a.term.pos == b.term.pos == NOUN and _becomes_many(old, new, a, b):
            return "number"
    if alignment.keeps_order and a.lead != b.lead and _moves_between_arguments(a, b):
        return "structure"
    return None


def _asks(tree: Tree) -> bool:
    """People leave out question marks, so the first word counts too."""
    opens_with_verb = tree.upos[0] == "AUX" and tree.words[1:2] not in (("not",), ("you",))
    return tree.is_question or opens_with_verb or tree.words[0] in _QUESTION_WORDS


def _changes_voice(old: Tree, new: Tree, a: Word, b: Word) -> bool:
    if VERB not in (a.term.pos, b.term.pos) or ADJECTIVE in (a.term.pos, b.term.pos):
        return False
    # With no helping verb on either side, "the dogs moved" may only look like a participle.
    is_clear = len(verb_group(old, a.token) + verb_group(new, b.token)) > 2 or any(
        tree.words[word.token].endswith("ing") for tree, word in ((old, a), (new, b))
    )
    return is_clear and is_passive(old, a.token) != is_passive(new, b.token)


def _changes_tense(old: Tree, new: Tree, a: Word, b: Word) -> bool:
    before, after = tense(old, a.token), tense(new, b.token)
    if not before or not after:
        return False
    # Who was building a house need not have built one.
    is_finished = is_ongoing(old, a.token) and not is_ongoing(new, b.token)
    return (before == PAST) != (after == PAST) or (before == PAST and is_finished)


def _becomes_many(old: Tree, new: Tree, a: Word, b: Word) -> bool:
    """Under "no" or "every", "dog" and "dogs" say the same. Elsewhere one dog is not dogs."""
    if old.is_plural(a.token) or not new.is_plural(b.token):
        return False
    before, after = (
        {tree.words[f.scoped.match.start] for f in word.context if f.scoped.head == word.token}
        for tree, word in ((old, a), (new, b))
    )
    is_upward = direction(argument.usual_signature for argument in b.context) == 1
    return is_upward and bool(before & _ONE) and after <= {"the"}


def _moves_between_arguments(a: Word, b: Word) -> bool:
    """Compare "Every dog in the park is barking" with "Every dog is in the park, barking"."""
    old, new = ([f for f in word.context if f.operator.scale] for word in (a, b))
    if not (old and new):
        return False
    first, second = old[-1], new[-1]
    is_same_operator = first.scoped.operator is second.scoped.operator
    return is_same_operator and first.usual_signature.direction != second.usual_signature.direction
