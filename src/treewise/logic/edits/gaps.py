"""What it means to drop words that the other text lacks. Adding them means the converse."""

from collections.abc import Collection, Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.edits.inseparable import is_inseparable
from treewise.logic.edits.modifiers import looks_like_modifier
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.lexicon.wordnet import ADJECTIVE, NOUN, VERB
from treewise.logic.relations import Relation

_COORDINATORS = {
    "and": Relation.FORWARD,
    "but": Relation.FORWARD,
    "&": Relation.FORWARD,
    "or": Relation.REVERSE,
}
_DETACHABLE_ROLES = frozenset(
    "modifier oblique advmod advcl acl appos object iobj nummod det determiner "
    "xcomp discourse vocative list".split()
)
_PLACES = ("in", "on", "inside", "outside", "near", "beside", "under", "behind", "outdoors")
_DONE_IN_PLACE = "sit stand lie walk run swim play sleep rest pose dance wait".split()
_DAYS = "yesterday today tomorrow monday tuesday wednesday thursday friday saturday sunday".split()
_PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")


class Drop(NamedTuple):
    """`top` is the word whose place in the sentence the whole run takes."""

    words: range
    top: int
    relation: Relation | None  # of the text with these words to the text without; None if unknown
    kind: str


class Gaps:
    """The runs of one text's words that are not among those `kept`."""

    def __init__(self, text: MarkedSentence, kept: Collection[int], lexicon: Lexicon) -> None:
        self.text, self.kept, self.lexicon = text, kept, lexicon

    def drops(self) -> Iterator[Drop]:
        for is_kept, indices in groupby(range(len(self.text)), self.kept.__contains__):
            if not is_kept:
                yield from self._split(_as_range(indices))

    def _split(self, gap: range) -> Iterator[Drop]:
        """Into operators on words that stay, and whole phrases."""
        if drop := self._embedding(gap):
            yield drop
            return
        for is_alone, indices in groupby(gap, self._acts_alone):
            run = _as_range(indices)
            if is_alone:
                yield from map(self._operator, run)
                continue
            parts = groupby(run, {index: self._top(index, run) for index in run}.get)
            drops = [self._phrase(_as_range(part)) for _, part in parts]
            is_understood = len(drops) == 1 or all(drop.relation for drop in drops)
            yield from drops if is_understood else [self._phrase(run)]

    def _top(self, index: int, run: range) -> int:
        return list(takewhile(run.__contains__, self.text.path_up(index)))[-1]

    def _is_kept(self, token: int) -> bool:
        return self.text.word_at.get(token) in self.kept

    def _acts_alone(self, index: int) -> bool:
        word = self.text[index]
        if not word.scoped or word.kind in ("marker", "predicate"):
            return False
        if word.start <= word.scoped.head < word.stop and word.scoped.match.amounts:
            return False  # "within 30 days" is a phrase of its own
        is_over_kept = word.kind in ("adverb", "modal") and any(
            map(self._is_kept, word.scoped.scope)
        )
        return self._is_kept(word.scoped.head) or index + 1 in self.kept or is_over_kept

    def _operator(self, index: int) -> Drop:
        word, run = self.text[index], range(index, index + 1)
        if word.kind == "determiner" or not word.scoped:
            return Drop(run, index, None, "quantifier")  # to be compared with a bare noun
        dropped = word.scoped.operator.dropped
        kind = "negation" if word.kind == "adverb" and dropped.excludes else str(word.kind)
        return Drop(run, index, dropped, kind)

    def _embedding(self, run: range) -> Drop | None:
        """From "managed to leave" or "she knows that he left" to the complement alone."""
        for index in run:
            scoped = self.text[index].scoped
            if scoped and self.text[index].kind == "predicate" and self._is_kept(scoped.head):
                operator = scoped.operator
                others = [self.text[other] for other in run if other != index]
                if operator.factive and not any(word.kind == "marker" for word in others):
                    return Drop(run, index, operator.dropped, "embedding")
                if not any(word.scoped and word.spelling != "the" for word in others):
                    is_bare = all(word.spelling in ("it", "the", "from", "in") for word in others)
                    return Drop(run, index, operator.dropped if is_bare else None, "embedding")
        return None

    def _phrase(self, run: range) -> Drop:
        top, first = self._top(run[-1], run), self.text[run[0]]
        if drop := self._embedding(run):
            return drop
        if any(map(self._governs_the_rest, run)) and first.spelling != "with":
            return Drop(run, top, None, "phrase")
        if relation := self._conjunct(run, top):
            kind = "conjunct" if relation is Relation.FORWARD else "disjunct"
            return Drop(run, top, relation, kind)
        if self._reports_the_rest(run):
            return Drop(run, top, Relation.INDEPENDENCE, "embedding")
        if is_inseparable(self.text, run, self.lexicon):
            return Drop(run, top, None, "condition" if self.text[top].role == "advcl" else "phrase")
        if self._only_places(run):
            return Drop(run, top, Relation.FORWARD, "verb")
        if self._only_classifies(run):
            return Drop(run, top, Relation.FORWARD, "classifier")
        if not (self._is_whole_modifier(run) or looks_like_modifier(self.text, run)):
            return Drop(run, top, None, "phrase")
        if first.scoped and first.kind == "marker":
            return Drop(run, top, first.scoped.operator.phrase_dropped, "condition")
        is_particle = len(run) == 1 and self.text.tree.full_relations[first.token] == "compound:prt"
        return Drop(run, top, None if is_particle else Relation.FORWARD, "modifier")

    def _governs_the_rest(self, index: int) -> bool:
        """As "no" does in "ate no meat", which leaves "ate" unsaid."""
        word = self.text[index]
        if not word.scoped:
            return False
        if word.kind == "marker":
            return self._is_kept(word.scoped.head)
        direction = word.scoped.operator.scope.direction
        is_harmless = direction == 1 or (direction == 0 and word.kind == "determiner")
        return not is_harmless and any(map(self._is_kept, word.scoped.scope))

    def _conjunct(self, run: range, top: int) -> Relation | None:
        ends = _COORDINATORS.keys() & {self.text[run[0]].spelling, self.text[run[-1]].spelling}
        if len(run) > 1 and ends:
            # In "she said that A and B" or "if A, B and C", the last may not be asserted.
            reports = (self.text.tree.has(self.text[index].token, ("ccomp",)) for index in run)
            opener = self.text[run[0]]
            is_supposed = opener.kind == "marker" and opener.name in ("if", "unless", "only if")
            if self.text[run[-1]].spelling in ends and (is_supposed or any(reports)):
                return None
            return _COORDINATORS[ends.pop()] if len(ends) == 1 else None
        # An item of a list takes the list's coordinator.
        tree, token = self.text.tree, self.text[top].token
        after = self.text[run[-1]].stop
        if tree.words[after : after + 1] == (",",) and run.stop < len(self.text):
            later = [word for word in tree.words[after:] if word in _COORDINATORS]
            is_parallel = self.text[run[0]].term.pos == self.text[run.stop].term.pos == VERB
            if later and is_parallel:
                return _COORDINATORS[later[0]]
        first = tree.heads[token] if tree.relations[token] == "conj" else token
        items = tree.children(first, ("conj",))
        coordinators = [tree.words[cc] for item in items for cc in tree.children(item, ("cc",))]
        if not coordinators or token == items[-1]:
            return None
        is_whole = token != first or self.text.word_after(min(tree.subtree(items[0]))) == run.stop
        return _COORDINATORS.get(coordinators[-1]) if is_whole else None

    def _reports_the_rest(self, run: range) -> bool:
        """As "she claims that" does. A factive verb has been dealt with before this."""
        verbs = (self.text[index].token for index in run if self.text[index].head is None)
        clauses = (clause for verb in verbs for clause in self.text.tree.children(verb, ("ccomp",)))
        return run.start == 0 and any(map(self._is_kept, clauses))

    def _only_places(self, run: range) -> bool:
        """Who is sitting in the park is in the park."""
        verb, after = self.text[run[0]], self.text.words[run.stop : run.stop + 1]
        return (
            len(run) == 1
            and verb.spelling in _DONE_IN_PLACE
            and bool(after)
            and after[0].spelling in _PLACES
        )

    def _only_classifies(self, run: range) -> bool:
        """As in "a glass of milk", "fruit like figs", "her friend Kim" and "a chess game"."""
        text, words = self.text, [self.text[index] for index in run]
        link = next((i for i in run[1:] if text[i].spelling in ("of", "like", "as")), None)
        if link is not None and run.stop < len(text):
            if any(text[i].term.pos != ADJECTIVE for i in range(link + 1, run.stop)):
                return False
            noun, nouns = text[link - 1], (w for w in text.words[run.stop :][:3] if w.is_content)
            is_portion = text[link].spelling == "of" and self.lexicon.is_portion(noun.term)
            return is_portion or any(self._is_kind(named, noun) for named in nouns)
        if run.stop < len(text) and text[run.stop].upos == "PROPN" and not text[run.stop].lead:
            return text.tree.xpos[words[0].token] == "PRP$" and words[-1].term.pos == NOUN
        if (
            run.start - 1 in self.kept
            and len(run) == 1
            and words[0].is_content
            and not words[0].lead
        ):
            before = text[run.start - 1]
            is_named = before.scoped is not None and before.scoped.operator.names_its_kind
            is_part_of_day = before.spelling in _DAYS and words[0].spelling in _PARTS_OF_DAY
            return is_named or is_part_of_day or self._is_kind(before, words[0])
        return False

    def _is_kind(self, specific: Word, general: Word) -> bool:
        return self.lexicon.is_kind(*(word.term._replace(pos=NOUN) for word in (specific, general)))

    def _is_whole_modifier(self, run: range) -> bool:
        """By the tree: the run hangs on words that stay, and none of them hangs on it."""
        text = self.text
        if any(child in self.kept for index in run for child in text.children[index]):
            return False
        tops = [text[top] for top in {self._top(index, run) for index in run}]
        return all(
            top.head is not None
            and (top.role in _DETACHABLE_ROLES or text.tree.has(top.token, ("case",)))
            for top in tops
        )


def _as_range(indices: Iterator[int]) -> range:
    listed = list(indices)
    return range(listed[0], listed[-1] + 1)
