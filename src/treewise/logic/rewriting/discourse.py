"""Which sentences of a text stand by themselves, whatever the others say."""

from collections.abc import Iterator, Sequence

from treewise.english import words
from treewise.english.wordnet import NOUN
from treewise.logic.analysis.tree import NOMINAL, SUBJECTS, Tree
from treewise.logic.lexicon.lexicon import Lexicon, Term

_SHORT = 4  # tokens; a longer sentence with no verb is likelier a wrong parse than a heading


def asserted_sentences(sentences: Sequence[Tree], lexicon: Lexicon) -> Iterator[int]:
    """Those that are not quoted, cut short, introduced by another or spoken of by the next."""
    n_quotes, is_whole = 0, True
    for index, sentence in enumerate(sentences):
        following = sentences[index + 1] if index + 1 < len(sentences) else None
        starts_well, is_whole = is_whole, not following or _ends(sentence, following, lexicon)
        is_spoken_of = following and (
            _points_back(following) or not _stands_apart(following, lexicon)
        )
        if starts_well and is_whole and not (n_quotes % 2 or is_spoken_of):
            yield index
        if _points_ahead(sentence) or not _stands_apart(sentence, lexicon):
            return
        n_quotes += sentence.words.count('"')


def _ends(sentence: Tree, following: Tree, lexicon: Lexicon) -> bool:
    """Unlike the stops of "et al." and "fig. 3"."""
    last, opening = sentence.parse.tokens[-2:][0].text, following.parse.tokens[0].text
    is_known = last in words.FUNCTION_WORDS or lexicon.is_common_word(sentence.lemmas[-2:][0])
    is_abbreviation = last.isalpha() and len(last) < 4 and not is_known
    is_capitalised = opening[0].isupper() or (opening.isalpha() and sentence.parse.text.islower())
    return sentence.words[-1] in words.STOPS and is_capitalised and not is_abbreviation


def _stands_apart(sentence: Tree, lexicon: Lexicon) -> bool:
    """A plain statement does, unlike "Suppose so.", "Sorry, ...", "What if ...?" and "Myths."."""
    opens_well = sentence.upos[0] in ("DET", "ADJ", *NOMINAL) and sentence.words[1:2] != (",",)
    is_a_fragment = len(sentence) <= _SHORT and not sentence.has(sentence.roots[0], SUBJECTS)
    is_odd = is_a_fragment or sentence.is_question or _is_of_sayings(sentence, lexicon)
    return opens_well and not is_odd


def _points_ahead(sentence: Tree) -> bool:
    return sentence.words[-1] == ":" or not words.CATAPHORS.isdisjoint(sentence.words[-4:])


def _points_back(sentence: Tree) -> bool:
    """As "That is wrong." and "Nobody believes this." do."""
    pointers = (t for t, word in enumerate(sentence.words) if word in words.DEMONSTRATIVES)
    return any(t < 2 or (sentence.xpos[t], sentence.upos[t]) == ("DT", "PRON") for t in pointers)


def _is_of_sayings(sentence: Tree, lexicon: Lexicon) -> bool:
    """As "I had a dream.", "Tests refute the claim." and "It is not true." are."""
    nouns = (lemma for t, lemma in enumerate(sentence.lemmas) if sentence.upos[t] == "NOUN")
    return not words.SENTENCE_ADJECTIVES.isdisjoint(sentence.words) or any(
        lexicon.is_mainly(Term((noun,), NOUN), kind) for noun in nouns for kind in words.SAYINGS
    )
