"""Words that look like modifiers, but cannot be dropped without changing what the rest means."""

from treewise.logic.analysis.polarity import direction
from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.analysis.verbs import PRESENT, tense
from treewise.logic.lexicon.lexicon import Lexicon, Term
from treewise.logic.lexicon.wordnet import ADJECTIVE, NOUN

_ANIMAL = Term(("animal",), NOUN)
_NEGATIVE = ("no", "non", "not", "nothing", "but")
_QUESTION_WORDS = ("why", "how", "where", "when", "what")
_ARITHMETIC = "k m bn off more less extra each half plus minus per times quarter".split()
_CONDITIONAL = ("when", "once", "where", "after", "upon", "assuming", "provided")


def is_inseparable(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    words = [text[index] for index in run]
    before = text[run.start - 1] if run.start else None
    after = text[run.stop] if run.stop < len(text) else None
    return (
        _denies_or_asks(text, words)
        or any(
            _is_part_of_an_amount(words, neighbour) for neighbour in (before, after) if neighbour
        )
        or _is_joined(text, words[0].start - 1, words[-1].stop, before, after)
        or (after is not None and _is_part_of_a_term(text, run, lexicon))
        or (after is not None and _is_a_degree(words[-1], after))
        or _is_a_condition(text, words)
        or (
            _completes_an_adjective(text, words, before, after)
            and not _is_a_shade(text, run, lexicon)
        )
    )


def _denies_or_asks(text: MarkedSentence, words: list[Word]) -> bool:
    """Compare "by no means" with "with no hat" and "who is not here", which only narrow."""
    first = words[0]
    only_narrows = first.spelling == "with" or "who" in first.lead or first.upos == "SCONJ"
    only_narrows |= first.kind == "marker" or first.spelling in ("and", "but", "or")
    is_negative = any(word.spelling in _NEGATIVE for word in words)
    is_asking = first.spelling in _QUESTION_WORDS and len(words) == 1
    is_comment = text.tree.words[first.start - 1] == "," and first.upos == "PRON"  # ", I think"
    return (is_negative and not only_narrows) or is_asking or is_comment


def _is_amount(word: Word) -> bool:
    return word.is_identifier or bool(word.scoped and word.scoped.match.amounts)


def _is_part_of_an_amount(words: list[Word], neighbour: Word) -> bool:
    """As in "$5k", "20% off" and "1 1/2"."""
    if not _is_amount(neighbour):
        return False
    nearest = words[-1] if neighbour.start >= words[-1].stop else words[0]
    is_number = len(words) == 1 and _is_amount(nearest) and not nearest.spelling[0].isalpha()
    return nearest.spelling in _ARITHMETIC or is_number


def _is_joined(
    text: MarkedSentence, left: int, right: int, before: Word | None, after: Word | None
) -> bool:
    """A symbol, or a word with no space between it and one that stays: "C++", "gluten-free"."""
    tokens = text.tree.parse.tokens
    own = text.tree.words[left + 1 : right]
    if not any(character.isalnum() for word in own for character in word):
        return True
    is_before = after is not None and after.start == right + 1 and tokens[right].norm == "-"
    is_after = before is not None and before.stop == left and tokens[left].norm == "-"
    return (is_before and tokens[right].end == tokens[right + 1].start) or (
        is_after and tokens[left].end == tokens[left + 1].start
    )


def _is_part_of_a_term(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    """A hot dog is no dog, and New Mexico is not Mexico."""
    last, noun = text[run[-1]], text[run.stop]
    if noun.term.pos != NOUN or noun.start != last.stop or not last.is_content:
        return False
    if noun.term.is_name and last.start and text.tree.parse.tokens[last.start].text.istitle():
        return True
    term = text.term(range(run[-1], run.stop + 1))
    if not lexicon.knows(term) or lexicon.is_kind(term, noun.term):
        return False
    # WordNet files fried rice apart from rice too, so only the names of animals are trusted.
    is_literal = last.term.pos == ADJECTIVE and lexicon.is_kind(term, _ANIMAL)
    return lexicon.is_kind(noun.term, _ANIMAL) and not is_literal


def _is_a_degree(last: Word, after: Word) -> bool:
    """Who is two days old, or as tall as a child, need not be old or tall."""
    is_measure = bool(
        last.scoped and last.scoped.match.amounts and last.scoped.match.amounts[-1].unit
    )
    return after.term.pos == ADJECTIVE and (is_measure or last.spelling in ("as", "too", "half"))


def _completes_an_adjective(
    text: MarkedSentence, words: list[Word], before: Word | None, after: Word | None
) -> bool:
    """What is gluten free, or free on Sundays, is not simply free."""
    if direction(argument.usual_signature for argument in words[0].context) < 0:
        return False
    is_phrase, is_noun = words[0].upos == "ADP", words[-1].term.pos == NOUN
    adjective = before if is_phrase else after if is_noun and len(words) == 1 else None
    if adjective is None or adjective.term.pos != ADJECTIVE:
        return False
    return text.tree.has(adjective.token, ("cop",)) and (is_phrase or not adjective.lead)


def _is_a_shade(text: MarkedSentence, run: range, lexicon: Lexicon) -> bool:
    """Navy blue is blue."""
    if run.stop == len(text):
        return False
    terms = text.term(range(run[-1], run.stop + 1)), text[run.stop].term
    return lexicon.is_kind(*(term._replace(pos=NOUN) for term in terms))


def _is_a_condition(text: MarkedSentence, words: list[Word]) -> bool:
    """In a rule, "when you pay" and "on Sundays" say when it holds."""
    first, tree = words[0], text.tree
    if direction(argument.usual_signature for argument in first.context) < 0:
        return False
    modals = [scoped.operator for scoped in text.operators if scoped.operator.kind == "modal"]
    is_phrase = first.upos in ("ADP", "SCONJ") or first.spelling in _CONDITIONAL
    if modals and is_phrase and (first.start == 0 or first.spelling in _CONDITIONAL):
        return True
    is_heading = tree.words[words[-1].stop : words[-1].stop + 1] == (":",)  # "Myth: ..."
    if first.start == 0 and (is_heading or first.spelling in ("when", "once", "assuming")):
        return True
    top = tree.top(range(first.start, words[-1].stop))
    is_permitted = any(argument.operator.free_choice for argument in first.context)
    if (
        is_permitted
        and tree.relations[top] == "obl"
        and first.spelling in ("on", "during", "with", "if")
    ):
        return True
    is_habit = tree.heads[top] >= 0 and tense(tree, tree.heads[top]) == PRESENT
    return is_habit and first.spelling in ("when", "once", "assuming")
