"""The few shapes of phrase that are known to leave a text true when they are dropped.

They go by words and tags, which are right more often than the tree is. Even these are put to the
network, and a phrase of any other shape proves nothing by itself.
"""

from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.analysis.verbs import is_episodic
from treewise.logic.english import words
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB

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
        return True
    # In a rule, "on Sundays" says when it holds. So it does after "free" or "open".
    is_an_event = is_episodic(text.tree, first.token) and before.term.pos != ADJECTIVE
    return is_an_event and not first.lead and _is_a_circumstance(text, run, lexicon)


def is_part_of_a_term(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    """As in "C++", "gluten-free", "1 1/2", "below zero" and "ran out of milk"."""
    first, last = text[run[0]], text[run[-1]]
    before, after = text.get(run.start - 1), text.get(run.stop)
    is_symbol = not any(character.isalnum() for character in text.phrase(run))
    is_joined = (before and text.touches(before, first)) or (after and text.touches(last, after))
    is_by_a_number = len(run) == 1 and any(w and w.is_number for w in (before, after))
    is_particle = text.tree.full_relations[first.token] == "compound:prt" or (
        before is not None
        and before.term.pos == VERB
        and first.spelling in words.PARTICLES
        and lexicon.knows(text.term(range(run.start - 1, run.start + 1)))
    )
    is_adjective = first.term.pos == ADJECTIVE and after is not None and after.term.pos == NOUN
    return bool(is_symbol or is_joined or (is_by_a_number and not is_adjective) or is_particle)


def _narrows_a_noun(text: MarkedSentence, run: range, noun: Word, lexicon: Lexicon) -> bool:
    """Adjectives and nouns, but no participle: a retired pilot need not be a pilot."""
    tree, own = text.tree, [text[index] for index in run]
    rest = (w for w in text.words[run.stop :] if w.term.pos != ADJECTIVE)
    head = next(rest, noun)
    if noun.lead or head.lead or head.term.pos != NOUN or (head.has_pause and head is noun):
        return False
    if tree.xpos[noun.token] in ("JJS", "JJR") or any(w.is_name for w in (*own, noun)):
        return False  # "second largest", "New Mexico"
    term = text.term(range(run[-1], run.stop + 1))
    if lexicon.knows(term) and not lexicon.is_kind(term, noun.term):
        return False  # "hot dog"
    # What "is the probable cause" is said only of the two words together.
    is_predicate = tree.has(head.token, ("cop",)) and not tree.has(head.token, ("case",))
    return own[-1].is_content and all(
        word.spelling in words.INTENSIFIERS | {"and"}
        or (word.term.pos == NOUN and not is_predicate)
        or (word.term.pos == ADJECTIVE and _is_a_quality(word, is_predicate=is_predicate))
        for word in own
    )


def _is_a_quality(adjective: Word, *, is_predicate: bool) -> bool:
    """Words for status and likelihood are mostly derived ones: "presumed", "honorary"."""
    endings = (
        "ed",
        "ing",
        "ible",
        "able",
        *("al", "ary", "ive", "ic", "ent", "ant") * is_predicate,
    )
    return not adjective.scoped and (
        len(adjective.written) < 6 or not adjective.written.endswith(endings)
    )


def _is_a_circumstance(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    """Where, when or how: "in the kitchen" and "loudly", but not "in the novel"."""
    first, after = text[run[0]], text.get(run.stop)
    if first.scoped and any(amount.is_moment for amount in first.scoped.match.amounts):
        return True
    if len(run) == 1:
        is_manner = (
            first.term.pos == ADVERB and first.written.endswith("ly") and not first.has_pause
        )
        is_last = after is None or after.upos in (*_OPENERS, "CCONJ")
        return first.spelling in words.PLACES_AND_TIMES or (is_manner and is_last)
    if first.spelling not in words.CIRCUMSTANCES:
        return False
    head = text[first.head] if first.head in run and first.head is not None else text[run[-1]]
    return first.upos == "SCONJ" or head.is_name or lexicon.is_concrete(head.term)
