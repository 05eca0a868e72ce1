"""Differences between two paired words that their lemmas do not show."""

from unicodedata import decomposition

from treewise.english import words
from treewise.english.wordnet import ADJECTIVE, NOUN, VERB
from treewise.logic.alignment.align import Alignment, Pair
from treewise.logic.analysis.operators import OperatorKind
from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.analysis.tree import Tree
from treewise.logic.analysis.verbs import Tense, is_ongoing, is_passive, tense, verb_group
from treewise.logic.edits.edit import EditKind
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.relations import Relation

Change = tuple[EditKind, Relation | None]


def change_of_form(alignment: Alignment, pair: Pair, lexicon: Lexicon) -> Change | None:
    """The change, if there is one that may alter the meaning."""
    (premise, hypothesis), (a, b) = alignment.texts, alignment.words(pair)
    old, new = premise.tree, hypothesis.tree
    is_main = a.head is None and (a.upos != "operator" or old.words[:-1] == new.words[:-1])
    if is_main and _asks(old) != _asks(new):
        return EditKind.MOOD, Relation.INDEPENDENCE
    if a.written == b.written and (change := _of_spelling(premise, hypothesis, a, b, lexicon)):
        return change
    if _changes_pause(alignment, pair):
        is_parted = premise[pair.premise[0] - 1].spelling in words.NEGATIONS  # "No, refunds ..."
        return EditKind.PUNCTUATION, Relation.INDEPENDENCE if is_parted else None
    # Two parses may disagree, so the words themselves must differ.
    if verb_group(old, a.token) != verb_group(new, b.token):
        if _changes_voice(old, new, a, b):
            return EditKind.VOICE, None
        if _changes_tense(old, new, a, b):
            return EditKind.TENSE, Relation.INDEPENDENCE
        if a.term.pos == b.term.pos == NOUN and a.same_as(b) and _changes_number(old, new, a, b):
            return EditKind.NUMBER, None
    if a.lead != b.lead and _moves_between_arguments(a, b):
        return EditKind.STRUCTURE, None
    return None


def _asks(tree: Tree) -> str:
    """Its question word, if any. People leave out question marks, so the first word counts too."""
    opens_with_verb = tree.upos[0] == "AUX" and tree.words[1:2] not in (("not",), ("you",))
    is_clause = tree.relations[0] in ("mark", "advmod") and "," in tree.words  # "when it rains,"
    if tree.words[0] in words.QUESTION_WORDS and not is_clause:
        return tree.words[0].replace("which", "what")
    return "whether" if tree.is_question or opens_with_verb else ""


def _of_spelling(
    premise: MarkedSentence, hypothesis: MarkedSentence, a: Word, b: Word, lexicon: Lexicon
) -> Change | None:
    """Case and superscripts can carry the meaning: US and us, -d and -D, Mb and MB, 10² and 102."""
    for i, j in zip(range(a.start, a.stop), range(b.start, b.stop), strict=False):
        old, new = premise.tree.parse.tokens[i], hypothesis.tree.parse.tokens[j]
        if _raised(old.text) != _raised(new.text):
            return EditKind.SPELLING, Relation.INDEPENDENCE
        if old.text == new.text or old.text.lower() != new.text.lower():
            continue
        is_deliberate = premise.has_deliberate_capital(i) or hypothesis.has_deliberate_capital(j)
        is_short = len(old.norm) < 4 and not (old.text.istitle() or new.text.istitle())
        is_grammar = old.norm in words.FUNCTION_WORDS or old.norm in words.MODAL_VERBS
        is_ordinary = is_grammar or lexicon.is_common_word(old.norm)
        is_symbol = len(old.norm) < 3 and not (old.text.islower() or new.text.islower())
        if (i > 0 and premise.tree.is_sign(i - 1)) or (
            is_deliberate and (is_symbol or (is_short and is_ordinary))
        ):
            return EditKind.SPELLING, Relation.INDEPENDENCE
        if is_deliberate and (is_ordinary or len(old.norm) < 3 or not old.norm.isalpha()):
            return EditKind.SPELLING, None  # Polish and polish, or a careless capital
    return None


def _raised(text: str) -> list[str]:
    return [c for c in text if c != "™" and decomposition(c).startswith(("<super>", "<sub>"))]


def _changes_pause(alignment: Alignment, pair: Pair) -> bool:
    """A comma or a bracket comes or goes between the same two words, as in "No, refunds"."""
    (i, j), (a, b) = (pair.premise[0], pair.hypothesis[0]), alignment.words(pair)
    if a.has_pause == b.has_pause or alignment.partners[0].get(i - 1) != j - 1:
        return False
    text = alignment.texts[0]
    before, first = text[i - 1], text[0]
    is_opened = first.upos in ("ADP", "SCONJ", "ADV") or first.kind is OperatorKind.MARKER
    is_optional = (
        a.upos == "SCONJ"
        # After a longer item, it decides what is joined: "packing for shipment, or distribution".
        or (a.upos == "CCONJ" and (before.has_pause or a.spelling == "but"))
        or a.kind is OperatorKind.MARKER
        or before.term.pos == a.term.pos == ADJECTIVE
        or (is_opened and text.is_in_subject(i) and not a.lead)
    )
    return not is_optional


def _changes_voice(old: Tree, new: Tree, a: Word, b: Word) -> bool:
    if VERB not in (a.term.pos, b.term.pos) or ADJECTIVE in (a.term.pos, b.term.pos):
        return False
    # With no helping verb on either side, "the dogs moved" may only look like a participle.
    has_helper = len(verb_group(old, a.token) + verb_group(new, b.token)) > 2
    is_clear = has_helper or any(word.written.endswith("ing") for word in (a, b))
    return is_clear and is_passive(old, a.token) != is_passive(new, b.token)


def _changes_tense(old: Tree, new: Tree, a: Word, b: Word) -> bool:
    before, after = tense(old, a.token), tense(new, b.token)
    if not before or not after:  # to stop smoking is not to stop to smoke
        is_ruled_on = "from" in (old.words[a.token - 1], new.words[b.token - 1])
        forms = {old.xpos[a.token], new.xpos[b.token]}
        return forms == {"VB", "VBG"} and not (before or after or is_ruled_on)
    # Who was building a house need not have built one.
    is_finished = is_ongoing(old, a.token) and not is_ongoing(new, b.token)
    return (before is Tense.PAST) != (after is Tense.PAST) or (before is Tense.PAST and is_finished)


def _changes_number(old: Tree, new: Tree, a: Word, b: Word) -> bool:
    """Under "no" or "every", "dog" and "dogs" say the same. Elsewhere one dog is not dogs."""
    if old.is_plural(a.token) == new.is_plural(b.token) or b.direction != 1:
        return False
    before, after = (
        {tree.words[each.scoped.match.start] for each in w.context if each.scoped.head == w.token}
        for tree, w in ((old, a), (new, b))
    )
    becomes_many = new.is_plural(b.token) and before <= words.ARTICLES | {"one"}
    is_a_member = before == {"the"} and old.is_plural(a.token)  # the group may have acted as one
    return is_a_member or (after <= {"the"} and (becomes_many or before == after))


def _moves_between_arguments(a: Word, b: Word) -> bool:
    """Compare "Every dog in the park is barking" with "Every dog is in the park, barking"."""
    old, new = ([each for each in word.context if each.operator.scale] for word in (a, b))
    if not (old and new) or old[-1].operator is not new[-1].operator:
        return False
    return old[-1].usual_signature.direction != new[-1].usual_signature.direction
