"""The few shapes of phrase that are known to leave a text true when they are dropped.

They go by words and tags, which are right more often than the tree is. Even these are put to the
network, and a phrase of any other shape proves nothing by itself.
"""

import re

from treewise.english import words
from treewise.english.numerals import is_numeral
from treewise.english.wordnet import ADJECTIVE, ADVERB, NOUN, VERB
from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.analysis.verbs import is_episodic
from treewise.logic.lexicon.lexicon import Lexicon

_OPENERS = ("ADP", "SCONJ")


def is_droppable(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    first, after = text[run[0]], text.get(run.stop)
    if all(text[index].spelling in words.INTENSIFIERS for index in run):
        return True
    if after and _narrows_a_noun(text, run, after, lexicon):
        return True
    before = text.get(run.start - 1)
    # A phrase that opens a sentence may set its terms: "In my dream, ...", "Assuming ...".
    if before is None or text[run[-1]].upos in _OPENERS or not text.is_whole_phrase(run):
        return False
    is_participle = text.tree.xpos[first.token] in ("VBG", "VBN") and not (
        first.lead or first.has_pause
    )
    if before.term.pos == NOUN and ("who" in first.lead or is_participle):
        return _names_some(text, before)
    if before.term.pos == NOUN and before.direction < 0 and first.spelling in ("with", "from"):
        return True  # "every dog with a collar"
    # In a rule, "on Sundays" says when it holds. So it does after "free" or "open".
    is_an_event = is_episodic(text.tree, first.token) and before.term.pos != ADJECTIVE
    if before.term.pos == VERB and lexicon.knows(text.term(range(run.start - 1, run.start + 1))):
        return False  # "looked after", "ran into"
    return is_an_event and not first.lead and _is_a_circumstance(text, run, lexicon)


def changes_the_rest(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    """As in "ran out of milk", "below zero" and "Kim's son", but not "ran out of the house"."""
    first, before, after = text[run[0]], text.get(run.start - 1), text.get(run.stop)
    if len(run) == 1:
        return first.spelling in words.OFFSETS and after is not None and is_numeral(after.written)
    if first.spelling == "'s":
        return True
    if (
        not before
        or before.term.pos != VERB
        or first.spelling not in words.PARTICLES - {"in", "on"}
    ):
        return False
    is_a_setting = any(_is_a_setting(text[index], lexicon) for index in run[1:])
    return lexicon.knows(text.term(range(run.start - 1, run.start + 1))) and not is_a_setting


def is_part_of_a_term(text: MarkedSentence, run: range) -> bool:
    """As in "C++", "gluten-free", "1 1/2" and "gave up"."""
    first, last = text[run[0]], text[run[-1]]
    before, after = text.get(run.start - 1), text.get(run.stop)
    is_symbol = not any(character.isalnum() for character in text.phrase(run))
    is_joined = (before and text.touches(before, first)) or (after and text.touches(last, after))
    is_by_a_number = len(run) == 1 and any(w and w.is_number for w in (before, after))
    is_particle = text.tree.full_relations[first.token] == "compound:prt"
    is_adjective = first.term.pos == ADJECTIVE and after is not None and after.term.pos == NOUN
    return bool(is_symbol or is_joined or (is_by_a_number and not is_adjective) or is_particle)


def _narrows_a_noun(text: MarkedSentence, run: range, noun: Word, lexicon: Lexicon) -> bool:
    """Plain adjectives do. Others may take the noun back, as "mock", "stone" and "retired" do."""
    own = [text[index] for index in run]
    head = next((w for w in text.words[run.stop :] if w.term.pos != ADJECTIVE), noun)
    if noun.lead or head.lead or head.term.pos != NOUN or (head.has_pause and head is noun):
        return False
    if text.tree.xpos[noun.token] in ("JJS", "JJR") or noun.is_name or not _names_some(text, head):
        return False  # "second largest", "New Mexico"
    term = text.term(range(run[-1], run.stop + 1))
    if lexicon.knows(term):
        return len(run) == 1 and lexicon.is_kind(term, noun.term)  # "red wine", but no "hot dog"
    return own[-1].is_content and all(
        word.written in words.INTENSIFIERS | words.QUALITIES | {"and"}
        or (word.term.pos == ADJECTIVE and lexicon.is_of_a_place(word.term))
        for word in own
    )


def _names_some(text: MarkedSentence, noun: Word) -> bool:
    """Whether its phrase is of particular things, unlike "the late fee" or "fear of big dogs"."""
    tree = text.tree
    determiner = next((s for s in text.operators if s.head == noun.token and s.restrictor), None)
    if noun.direction < 0:
        return True
    if determiner is None or determiner.operator.bounds == "bare":
        return False
    is_measured = any(word.is_number for word in text.words)
    is_particular = is_episodic(tree, noun.token) or not tree.is_plural(noun.token)
    return not determiner.operator.definite or (is_particular and not is_measured)


def _is_a_circumstance(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    """Where, when or how: "in the kitchen" and "loudly", but not "in the film" or "nominally"."""
    first = text[run[0]]
    if first.scoped and any(amount.is_moment for amount in first.scoped.match.amounts):
        return True
    if len(run) == 1:
        is_manner = re.sub("ily$", "y", first.written).removesuffix("ly") in words.QUALITIES
        return first.spelling in words.PLACES_AND_TIMES or (is_manner and first.term.pos == ADVERB)
    if first.spelling not in words.CIRCUMSTANCES:
        return False
    head = text[first.head] if first.head in run and first.head is not None else text[run[-1]]
    return first.upos == "SCONJ" or _is_a_setting(head, lexicon)


def _is_a_setting(word: Word, lexicon: Lexicon) -> bool:
    kinds = (kind.replace("_", " ") for kind in words.SETTINGS)
    return word.is_name or any(lexicon.is_mainly(word.term, kind) for kind in kinds)
