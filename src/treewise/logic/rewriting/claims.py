"""What a text claims: itself, its sentences, and what the table of restatements makes of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from treewise.logic.analysis.tree import Tree, tree_of
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.rewriting.discourse import asserted_sentences
from treewise.logic.rewriting.templates import Piece, restate
from treewise.results import Phrase
from treewise.syntax.dependency import ROOT, DependencyTree
from treewise.syntax.parser import bundled_parser
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import Token

MAX_RESTATED_TOKENS = 60
_MAX_RESTATEMENTS = 12
_ATTACHED = frozenset(".,;:?!)%") | {"'s"}


@dataclass(frozen=True, eq=False)
class Claim:
    """A tree for the prover.

    Attributes:
        source: The user's sentence that it comes from, if their text has several.
        origins: For a restatement, each token with its offsets in the user's text.
    """

    parse: DependencyTree
    user_text: str
    source: Phrase | None = None
    origins: tuple[Token, ...] = ()

    @cached_property
    def tree(self) -> Tree:
        return tree_of(self.parse)

    @cached_property
    def content(self) -> set[str]:
        words = zip(self.tree.lemmas, self.tree.upos, strict=True)
        return {lemma for lemma, upos in words if upos in ("NOUN", "PROPN", "VERB", "ADJ")}

    @cached_property
    def vocabulary(self) -> set[str]:
        return {*self.tree.words, *self.tree.lemmas}

    def locate(self, phrase: Phrase | None) -> Phrase | None:
        """From a phrase of the restatement to the user's own words."""
        if phrase is None or not self.origins:
            return phrase
        pairs = zip(self.parse.tokens, self.origins, strict=True)
        own = [origin for token, origin in pairs if phrase.start <= token.start < phrase.end]
        return _phrase(self.user_text, own)

    @cached_property
    def restatements(self) -> list[tuple[list["Claim"], bool]]:
        """Each list of claims that follows, and whether together they say all that this does."""
        if len(self.parse.tokens) > MAX_RESTATED_TOKENS:
            return []
        found = list(restate(self.tree))[:_MAX_RESTATEMENTS]
        drafts = [self._draft(part, parts) for parts, _ in found for part in parts]
        parses = bundled_parser().parse(list(map(_as_sentence, drafts))) if drafts else []
        claims = (replace(self, parse=p, origins=tuple(drafts[i])) for i, p in enumerate(parses))
        return [([next(claims) for _ in parts], is_equivalent) for parts, is_equivalent in found]

    def _draft(self, part: list[Piece], parts: list[list[Piece]]) -> list[Token]:
        """A word that the template adds stands for one that it consumed, its like if it can."""
        tokens = list(self.origins or self.parse.tokens)
        if tokens[0].text.istitle() and self.tree.upos[0] != "PROPN":
            tokens[0] = tokens[0]._replace(text=tokens[0].norm)  # moved, it would pass for a name
        copied = {piece.token for pieces in parts for piece in pieces}
        consumed = [token for index, token in enumerate(tokens) if index not in copied]
        likes = {token.norm: token for token in reversed(consumed)}
        added = {piece.word for pieces in parts for piece in pieces}
        other = next((token for token in consumed if token.norm not in added), tokens[0])
        draft = []
        for word, index in part:
            token = likes.get(word or "", other) if index is None else tokens[index]
            draft.append(token._replace(text=word, norm=word) if word else token)
        return draft


def sentences_of(text: Claim, lexicon: Lexicon) -> list[Claim]:
    """Each sentence that the text asserts."""
    if text.parse.heads.count(ROOT) == 1:
        return []
    sentences = text.parse.sentences()
    asserted = (sentences[i] for i in asserted_sentences(list(map(tree_of, sentences)), lexicon))
    return [Claim(each, text.user_text, _phrase(text.user_text, each.tokens)) for each in asserted]


def consequences(claims: Sequence[Claim], depth: int) -> Iterator[Claim]:
    """The claims, then their restatements, then those of these."""
    seen = {claim.parse.norms for claim in claims}
    yield from claims
    for _ in range(depth):
        found = (part for claim in claims for parts, _ in claim.restatements for part in parts)
        claims = list({c.parse.norms: c for c in found if c.parse.norms not in seen}.values())
        claims = claims[:_MAX_RESTATEMENTS]
        seen.update(claim.parse.norms for claim in claims)
        yield from claims


def _as_sentence(draft: Sequence[Token]) -> Sentence:
    text, tokens = "", []
    for previous, token in zip([None, *draft], draft, strict=False):
        is_attached = previous is None or previous.end == token.start or token.norm in _ATTACHED
        text += "" if is_attached else " "
        tokens.append(token._replace(start=len(text), end=len(text) + len(token.text)))
        text += token.text
    return Sentence(text, tuple(tokens))


def _phrase(text: str, tokens: Sequence[Token]) -> Phrase:
    start, end = min(token.start for token in tokens), max(token.end for token in tokens)
    return Phrase(text=text[start:end], start=start, end=end)
