"""A text as logic compares it: one `Word` for each operator and each word that carries meaning.

Punctuation, helping verbs and relative pronouns drop out, leaving their mark on their verb.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from treewise.english.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, WordNet
from treewise.english.words import DO, FUSED_PRONOUNS, GRAMMAR_OR_NOT, SAME_WORD
from treewise.logic.analysis.operators import OperatorKind, OperatorMatch, ScopedOperator
from treewise.logic.analysis.polarity import Context, direction, find_contexts
from treewise.logic.analysis.recognition import unclear_tokens
from treewise.logic.analysis.tree import tree_of
from treewise.logic.lexicon.lexicon import Term
from treewise.syntax.dependency import DependencyTree

_POS = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
_OWN_WORD_KINDS = {*OperatorKind} - {
    OperatorKind.PREDICATE,
    OperatorKind.MODIFIER,
    OperatorKind.SILENT,
}
_PUNCTUATION = frozenset(".,;:!?()[]{}\"'-…")
_PAUSES = frozenset(",;:()")
_BREAK = re.compile(r"[;:]\s|\n\s*(?:[-*•\n]|\d+[.)]|[A-Z])")


@dataclass(frozen=True, kw_only=True, eq=False)
class Word:
    """One unit of alignment.

    Attributes:
        token: The token that stands for it in the tree.
        start, stop: All of its tokens.
        written: Its normal form, still inflected.
        head: The nearest word above it, as an index among the words.
        role: Its relation to that word.
        scoped: The operator that it is, if any.
        lead: The copula or relative pronoun that dropped out just before it.
        has_pause: Whether a comma, colon or bracket dropped out just before it.
    """

    token: int
    start: int
    stop: int
    term: Term
    written: str
    upos: str
    context: Context
    role: str
    head: int | None = None
    scoped: ScopedOperator | None = None
    lead: tuple[str, ...] = ()
    has_pause: bool = False

    @property
    def kind(self) -> OperatorKind | None:
        return self.scoped.operator.kind if self.scoped else None

    @property
    def direction(self) -> int:
        """1 if it is upward, -1 if downward and 0 if neither."""
        return direction(argument.usual_signature for argument in self.context)

    @property
    def is_name(self) -> bool:
        return self.term.is_name

    @property
    def is_number(self) -> bool:
        return self.upos == "NUM" or bool(self.scoped and self.scoped.match.amounts)

    @cached_property
    def spelling(self) -> str:
        return self.term.forms[0]

    @cached_property
    def name(self) -> str:
        return (self.scoped and self.scoped.operator.name) or self.spelling

    @cached_property
    def is_identifier(self) -> bool:
        """A version, a code or a number that counts nothing."""
        return not self.scoped and any(character.isdigit() for character in self.spelling)

    @cached_property
    def is_content(self) -> bool:
        return bool(self.term.pos) or self.upos in ("NUM", "X") or self.is_identifier

    def same_as(self, other: "Word") -> bool:
        if self.written == other.written or self.spelling == other.spelling:
            return True
        own, others = self.term, other.term
        return own.pos == others.pos and not set(own.forms).isdisjoint(others.forms)


class MarkedSentence:
    """The words of one text."""

    def __init__(self, parse: DependencyTree, wordnet: WordNet, keep: Collection[str] = ()) -> None:
        """Words spelled as in `keep` never drop out."""
        self._keep = keep
        self.tree = tree = tree_of(parse)
        self.operators, self.contexts = find_contexts(tree)
        self._wordnet = wordnet
        # In a heading or a shout, a capital does not mark a name.
        self._has_lower_case = any(t.text.islower() and len(t.text) > 3 for t in parse.tokens)
        words = self._read_words()
        # A fused pronoun's token belongs to its noun, which comes after its determiner.
        self.word_at = {t: i for i, word in enumerate(words) for t in range(word.start, word.stop)}
        stops = [0, *(word.stop for word in words)]
        self.words = [
            replace(
                word,
                head=self._head(i, word),
                has_pause=not _PAUSES.isdisjoint(tree.words[stops[i] : word.start]),
            )
            for i, word in enumerate(words)
        ]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, index: int) -> Word:
        return self.words[index]

    def get(self, index: int) -> Word | None:
        return self.words[index] if 0 <= index < len(self) else None

    @cached_property
    def children(self) -> dict[int | None, list[int]]:
        children: dict[int | None, list[int]] = {None: []} | {i: [] for i in range(len(self))}
        for index, word in enumerate(self.words):
            children[word.head].append(index)
        return children

    @cached_property
    def unclear(self) -> frozenset[int]:
        """The tokens whose context may not be what it seems."""
        return unclear_tokens(self.tree, self.operators)

    def path_up(self, index: int) -> list[int]:
        """A word and the words above it. Operators are turned round, so it may end in a loop."""
        path = [index]
        while (head := self[path[-1]].head) is not None and head not in path:
            path.append(head)
        return path

    def word_after(self, token: int) -> int:
        return next((i for i, word in enumerate(self.words) if word.start >= token), len(self))

    def phrase(self, indices: range) -> str:
        """The user's own text for a run of words."""
        if not indices:
            return ""
        text = self.tree.parse.phrase(self[indices[0]].start, self[indices[-1]].stop)
        return " ".join(text.split())

    def term(self, indices: range) -> Term:
        """A run of words as one term, inflected at either end: "ice creams", "signs in"."""
        first, last = self[indices[0]], self[indices[-1]]
        if len(indices) == 1:
            return first.term
        words = self.tree.words[first.start : last.stop]
        forms = [" ".join([*words[:-1], form]) for form in last.term.forms]
        forms += [" ".join([form, *words[1:]]) for form in first.term.forms]
        is_verb = first.term.pos == VERB and not last.term.pos
        return Term(tuple(dict.fromkeys(forms)), VERB if is_verb else last.term.pos)

    def is_in_subject(self, index: int) -> bool:
        return any(self.tree.relations[self[i].token] == "nsubj" for i in self.path_up(index))

    def is_whole_phrase(self, run: range) -> bool:
        """Whether no word outside the run hangs on one inside."""
        return all(child in run for index in run for child in self.children[index])

    def crosses_a_break(self, run: range) -> bool:
        """Whether it holds the root of one sentence among several, or ends a line or a clause."""
        if len(set(self.tree.roots)) > 1 and any(self[index].head is None for index in run):
            return True
        first, last = self[max(run.start - 1, 0)], self.get(run.stop) or self[-1]
        return _BREAK.search(self.tree.parse.phrase(first.start, last.stop)) is not None

    def touches(self, first: Word, second: Word) -> bool:
        """Whether a hyphen or a sign alone parts two words."""
        between = self.tree.parse.phrase(first.stop - 1, second.start + 1)
        return first.stop <= second.start and len(between.split()) == 1 and second.spelling != "'s"

    def has_deliberate_capital(self, token: int) -> bool:
        """Whether it has a capital that neither a sentence's start nor a shout accounts for."""
        text = self.tree.parse.tokens[token].text
        is_first = token == self.tree.sentence(token).start
        is_plain = text[is_first:] == text[is_first:].lower() or text == "I"
        is_heading = text.istitle() and not self._has_lower_case
        return not (is_plain or is_heading or self.tree.parse.text.isupper())

    def _read_words(self) -> list[Word]:
        tree, words = self.tree, []
        operators = {scoped.match.start: scoped for scoped in self.operators}
        lead: list[str] = []
        token = 0
        while token < len(tree):
            scoped = operators.get(token)
            kind = scoped.operator.kind if scoped else None
            stop = scoped.match.stop if scoped else token + 1
            if scoped and kind in _OWN_WORD_KINDS:
                words.append(self._operator_word(scoped, tuple(lead)))
                if tree.words[stop - 1] in FUSED_PRONOUNS:
                    noun = Term((FUSED_PRONOUNS[tree.words[stop - 1]][1],), NOUN)
                    plain = self._plain_word(stop - 1, None, ())
                    words.append(replace(plain, term=noun, written=noun.forms[0]))
                lead.clear()
            elif kind is not OperatorKind.SILENT and (scoped or not self._is_silent(token)):
                words.append(self._plain_word(token, scoped, tuple(lead)))
                lead.clear()
            elif tree.is_relative_pronoun(token) or tree.lemmas[token] == "be":
                lead.append("be" if tree.lemmas[token] == "be" else "who")
            token = stop
        return words

    def _is_silent(self, token: int) -> bool:
        tree = self.tree
        word, lemma, relation = tree.words[token], tree.lemmas[token], tree.relations[token]
        if word in self._keep:
            return False
        return (
            (_PUNCTUATION.issuperset(word) and not tree.is_sign(token))
            or (lemma == "be" and tree.upos[token] != "NOUN")
            or (lemma in ("do", "have", "get") and relation == "aux")
            or (word in DO and tree.words[token + 1 : token + 2] == ("not",))
            or (word == "there" and relation == "expl")
            or (word == "that" and relation == "mark")
            or (word == "to" and tree.upos[token] == "PART")
            or tree.is_relative_pronoun(token)
        )

    def _plain_word(self, token: int, scoped: ScopedOperator | None, lead: tuple[str, ...]) -> Word:
        tree = self.tree
        stop = scoped.match.stop if scoped else token + 1
        word, pos = " ".join(tree.words[token:stop]), _POS.get(tree.upos[token], "")
        forms = [SAME_WORD.get(word, word)]
        if any(character.isdigit() for character in word):
            pos = ""  # so that an identifier matches exactly or not at all
        if pos in (NOUN, VERB) and word not in SAME_WORD:
            bases = self._wordnet.base_forms(word, pos)
            if tree.xpos[token] in ("NNS", "NNPS", "VBZ", "VBD", "VBN", "VBG"):
                # A plural may be a word of its own ("glasses"), but "found" is only "find" here.
                forms = (bases or [tree.lemmas[token]]) + forms * (pos == NOUN or not bases)
            else:
                forms = forms + bases if self._wordnet.common_senses(word, pos) else bases + forms
        is_name = pos == NOUN and self._is_name(token)
        return Word(
            token=token,
            start=token,
            stop=stop,
            term=Term(tuple(dict.fromkeys(forms)), pos, is_name),
            written=word,
            upos=tree.upos[token],
            context=self.contexts[token],
            role=tree.relations[token],
            scoped=scoped,
            lead=lead,
        )

    def _is_name(self, token: int) -> bool:
        """Capitalised and bare, unlike a contract's "the Tenant"."""
        tree = self.tree
        if not token or tree.words[token - 1] in '.?!":' or not self._has_lower_case:
            return False
        is_bare = not tree.has(token, ("det",)) and not tree.is_plural(token)
        return is_bare and tree.parse.tokens[token].text[0].isupper()

    def _operator_word(self, scoped: ScopedOperator, lead: tuple[str, ...]) -> Word:
        match = scoped.match
        token = self.tree.top(range(match.start, match.stop))
        return Word(
            token=token,
            start=match.start,
            stop=match.stop,
            term=Term((self._spelling(match),), ""),
            written=self._spelling(match),
            upos="operator",
            context=tuple(a for a in self.contexts[match.start] if a.scoped is not scoped),
            role=match.operator.kind,
            scoped=scoped,
            lead=lead,
        )

    def _spelling(self, match: OperatorMatch) -> str:
        words = self.tree.words[match.start : match.stop]
        return " ".join(FUSED_PRONOUNS.get(w, (SAME_WORD.get(w, w),))[0] for w in words)

    def _head(self, index: int, word: Word) -> int | None:
        own_head = [word.scoped.head] if word.scoped and word.kind in _OWN_WORD_KINDS else []
        tree, token = self.tree, word.token
        # In "most of the dogs" the parser hangs the noun on its determiner, and we do the reverse.
        for above in (*own_head, *tree.ancestors(token)):
            head = self.word_at.get(above)
            if head is not None and head != index and not self._determines(above, token):
                return head
        return None

    def _determines(self, token: int, noun: int) -> bool:
        return any(
            scoped.match.start <= token < scoped.match.stop and scoped.head == noun != token
            for scoped in self.operators
            if scoped.operator.kind in _OWN_WORD_KINDS
        )


SentencePair = tuple[MarkedSentence, MarkedSentence]
# One premise often meets several hypotheses in a row.
_recently_marked = lru_cache(32)(MarkedSentence)


def read_pair(
    premise: DependencyTree, hypothesis: DependencyTree, wordnet: WordNet
) -> SentencePair:
    """If the parses disagree on whether a shared "that" or "has" drops out, it stays in both."""
    texts = [_recently_marked(parse, wordnet) for parse in (premise, hypothesis)]
    written = [Counter(text.tree.words) for text in texts]
    kept = [Counter(text.tree.words[token] for token in text.word_at) for text in texts]
    disputed = {
        w for w in GRAMMAR_OR_NOT if written[0][w] == written[1][w] and kept[0][w] != kept[1][w]
    }
    if disputed:
        texts = [MarkedSentence(parse, wordnet, disputed) for parse in (premise, hypothesis)]
    return texts[0], texts[1]
