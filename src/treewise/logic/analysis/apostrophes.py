"""Find the negation in a word whose apostrophe was damaged on its way, as by an escape."""

import re

from treewise.syntax.dependency import DependencyTree
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import tokenise

# Escaped for SQL or HTML, or decoded as the wrong encoding.
_DAMAGED = re.compile(
    r"(?<=[a-z]n)(?:\\+['’]|''|&(?:amp;)?(?:#0?39|#x27|#8217|apos|rsquo);|â€™|‚Äô|[Õ\x92\ufffd])t\b",
    re.IGNORECASE,
)


def with_mended_negations(sentence: Sentence) -> Sentence:
    """The tokens still point into the user's own text."""
    text = sentence.text
    ends = {found.start() + 2: found.end() for found in _DAMAGED.finditer(text)}
    if not ends or isinstance(sentence, DependencyTree):
        return sentence
    mended = tokenise(_DAMAGED.sub(lambda found: "'t".ljust(len(found[0])), text))
    tokens = (token._replace(end=ends.get(token.end, token.end)) for token in mended)
    return Sentence(text, tuple(t._replace(text=text[t.start : t.end]) for t in tokens))
