"""Recognise a modifier by the order of its words alone, for when the tree is wrong."""

from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.analysis.tree import Tree
from treewise.logic.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB

_PHRASE_OPENERS = ("ADP", "SCONJ")
_SUBJECT_PRONOUNS = ("i", "you", "he", "she", "we", "they")


def looks_like_modifier(text: MarkedSentence, run: range) -> bool:
    words = [text[index] for index in run]
    before = text[run.start - 1] if run.start else None
    after = text[run.stop] if run.stop < len(text) else None
    if all(word.term.pos == ADVERB for word in words):
        return True
    if (
        after
        and after.is_content
        and not after.lead
        and _fits_before(text.tree, words, before, after)
    ):
        return True
    return before is not None and _fits_after(text.tree, words, before)


def _fits_before(tree: Tree, words: list[Word], before: Word | None, noun: Word) -> bool:
    last = words[-1]
    if last.spelling == "'s":
        return len(words) > 1 and all(word.is_content for word in words[:-1])
    is_plain = all(not w.scoped and (w.is_content or w.spelling in ("and", "or")) for w in words)
    if not (is_plain and last.is_content):
        return False
    is_opened = before is not None and (
        before.kind == "determiner" or before.term.pos == ADJECTIVE or before.upos == "ADP"
    )
    if noun.term.pos == VERB:  # perhaps a noun taken for a verb, but not "the big [dog] barks"
        return is_opened and last.term.pos != NOUN
    has_verb = any(word.term.pos == VERB for word in words)
    return (
        is_opened
        or not has_verb
        or (
            before is not None and before.term.pos == VERB and tree.words[last.token].endswith("ed")
        )
    )


def _fits_after(tree: Tree, words: list[Word], before: Word) -> bool:
    first, last = words[0], words[-1]
    if last.upos in _PHRASE_OPENERS or last.kind == "determiner":
        return False
    if first.upos in _PHRASE_OPENERS or first.kind == "marker" or "who" in first.lead:
        return first.lead != ("be",) or first.head is not None
    is_participle = tree.xpos[first.token] in ("VBG", "VBN") and not first.lead
    is_clause = first.spelling in _SUBJECT_PRONOUNS and len(words) > 1
    is_infinitive = tree.words[first.start - 1] == "to" and first.start > before.stop
    return before.term.pos == NOUN and (is_participle or is_clause or is_infinitive)
