"""What it means to drop words that the other text lacks. Adding them means the converse."""

from collections.abc import Collection, Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from treewise.english import words
from treewise.english.wordnet import VERB
from treewise.logic.analysis.operators import OperatorKind
from treewise.logic.analysis.sentence import MarkedSentence
from treewise.logic.edits.droppable import changes_the_rest, is_droppable, is_part_of_a_term
from treewise.logic.edits.edit import Basis, EditKind
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.relations import Relation

_MAX_FRAME = 10  # words


class Drop(NamedTuple):
    """`relation` and `likely` are of the text with these words to the text without."""

    words: range
    top: int
    kind: EditKind = EditKind.PHRASE
    relation: Relation | None = None
    basis: Basis = Basis.TABLE
    likely: Relation | None = None

    def assumed(self, kind: EditKind, *, is_safe: bool) -> "Drop":
        drop = self._replace(kind=kind, basis=Basis.ASSUMPTION, likely=Relation.FORWARD)
        return drop._replace(relation=Relation.FORWARD) if is_safe else drop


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
        scoped = word.scoped
        if not scoped or word.kind in (OperatorKind.MARKER, OperatorKind.PREDICATE):
            return False
        if word.start <= scoped.head < word.stop and scoped.match.amounts:
            return False  # "within 30 days" is a phrase of its own
        is_adverbial = word.kind in (OperatorKind.ADVERB, OperatorKind.MODAL)
        is_over_kept = is_adverbial and any(map(self._is_kept, scoped.scope))
        return self._is_kept(scoped.head) or index + 1 in self.kept or is_over_kept

    def _operator(self, index: int) -> Drop:
        word, run = self.text[index], range(index, index + 1)
        if word.kind is OperatorKind.DETERMINER or not word.scoped:
            return Drop(run, index, EditKind.QUANTIFIER)  # to be compared with a bare noun
        operator = word.scoped.operator
        is_negation = operator.kind is OperatorKind.ADVERB and operator.dropped.excludes
        kind = EditKind.NEGATION if is_negation else EditKind(operator.kind)
        if kind is EditKind.MODIFIER and operator.dropped is Relation.FORWARD:
            if self.text.tree.xpos[word.stop : word.stop + 1] in (("JJS",), ("RBS",)):
                return Drop(run, index, kind, Relation.INDEPENDENCE)  # "the second largest"
            return Drop(run, index).assumed(kind, is_safe=word.written in words.QUALITIES)
        return Drop(run, index, kind, operator.dropped)

    def _embedding(self, run: range) -> Drop | None:
        """From "managed to leave" or "she knows that he left" to the complement alone."""
        for index in run:
            word = self.text[index]
            is_a_predicate = word.kind is OperatorKind.PREDICATE
            if is_a_predicate and word.scoped and self._is_kept(word.scoped.head):
                operator = word.scoped.operator
                others = [self.text[other] for other in run if other != index]
                if operator.factive and not any(w.kind is OperatorKind.MARKER for w in others):
                    return Drop(run, index, EditKind.EMBEDDING, operator.dropped)
                if not any(w.scoped and w.spelling != "the" for w in others):
                    is_bare = all(w.spelling in ("it", "the", "from", "in") for w in others)
                    return Drop(
                        run, index, EditKind.EMBEDDING, operator.dropped if is_bare else None
                    )
        return None

    def _phrase(self, run: range) -> Drop:
        text, first = self.text, self.text[run[0]]
        drop = Drop(run, self._top(run[-1], run))
        if embedding := self._embedding(run):
            return embedding
        if self._reports_the_rest(run):
            return drop._replace(kind=EditKind.EMBEDDING, relation=Relation.INDEPENDENCE)
        if self._holds_the_rest(run) or (
            any(map(self._governs_the_rest, run)) and first.spelling != "with"
        ):
            return drop
        if changes_the_rest(text, run, self.lexicon):
            return drop._replace(relation=Relation.INDEPENDENCE)
        if text.crosses_a_break(run) or is_part_of_a_term(text, run):
            return drop
        if coordinator := self._coordinator(drop):
            if coordinator == "or":
                return drop._replace(kind=EditKind.DISJUNCT, relation=Relation.REVERSE)
            return self._conjunct(drop)
        if first.scoped and first.kind is OperatorKind.MARKER:
            relation = first.scoped.operator.phrase_dropped
            if relation is not Relation.FORWARD:
                return drop._replace(kind=EditKind.CONDITION, relation=relation)
            # "He did not go because of the rain" may deny only the cause.
            is_denied = not words.NEGATIONS.isdisjoint(text.tree.words[: first.start])
            is_safe = (
                bool(first.scoped.operator.name) and text.is_whole_phrase(run) and not is_denied
            )
            return drop.assumed(EditKind.MODIFIER if is_safe else EditKind.PHRASE, is_safe=is_safe)
        is_safe = is_droppable(text, run, self.lexicon)
        return drop.assumed(EditKind.MODIFIER if is_safe else EditKind.PHRASE, is_safe=is_safe)

    def _holds_the_rest(self, run: range) -> bool:
        """Whether what stays is its complement, as after "make every effort to" or "part of"."""
        text, last = self.text, self.text[run[-1]]
        is_before_a_verb = text.tree.xpos[last.stop : last.stop + 1] == ("TO",)
        has_a_verb = any(text[index].term.pos == VERB for index in run)
        return last.spelling == "of" or (is_before_a_verb and has_a_verb and run.stop in self.kept)

    def _governs_the_rest(self, index: int) -> bool:
        """As "no" does in "ate no meat", which leaves "ate" unsaid."""
        word = self.text[index]
        if not word.scoped:
            return False
        if word.kind is OperatorKind.MARKER:
            return self._is_kept(word.scoped.head)
        direction = word.scoped.operator.scope.direction
        is_harmless = direction == 1 or (direction == 0 and word.kind is OperatorKind.DETERMINER)
        return not is_harmless and any(map(self._is_kept, word.scoped.scope))

    def _coordinator(self, drop: Drop) -> str | None:
        """The "and" or "or" that joins the run to what stays, if it is a conjunct."""
        text, tree, run = self.text, self.text.tree, drop.words
        ends = words.COORDINATORS & {text[run[0]].spelling, text[run[-1]].spelling}
        if len(run) > 1 and ends:
            # In "she said that A and B" or "if A, B and C", the last may not be asserted.
            reports = any(tree.has(text[index].token, ("ccomp",)) for index in run)
            is_embedded = reports or text[run[0]].kind is OperatorKind.MARKER
            is_unclear = len(ends) > 1 or (is_embedded and text[run[-1]].spelling in ends)
            return None if is_unclear else min(ends)
        # An item of a list takes the list's coordinator.
        token = text[drop.top].token
        first = tree.heads[token] if tree.relations[token] == "conj" else token
        items = tree.children(first, ("conj",))
        items += [later for item in items for later in tree.children(item, ("conj",))]
        coordinators = [tree.words[cc] for item in items for cc in tree.children(item, ("cc",))]
        if not coordinators or token == items[-1] or coordinators[-1] not in words.COORDINATORS:
            return None
        is_whole = token != first or text.word_after(min(tree.subtree(items[0]))) == run.stop
        return coordinators[-1] if is_whole else None

    def _conjunct(self, drop: Drop) -> Drop:
        """What is said of Ann and Raj may hold only of the two together."""
        text, tree = self.text, self.text.tree
        token = text[drop.top].token
        first = tree.heads[token] if tree.relations[token] == "conj" else token
        is_collective = not words.COLLECTIVES.isdisjoint(tree.words)
        if text[drop.top].term.pos == VERB or tree.is_clause(token):
            return drop.assumed(
                EditKind.CONJUNCT, is_safe=tree.is_clause(first) and not is_collective
            )
        has_number = any(text[index].is_number for index in self.kept)
        verb = tree.heads[first]
        is_one_thing = tree.has(verb, ("cop",)) and tree.has(verb, ("det",))  # "are a couple"
        is_summed = is_one_thing or any(w.is_number and w.start > token for w in text.words)
        if (
            tree.relations[first] == "nsubj"
            and "each" not in tree.words
            and (is_summed or is_collective)
        ):
            return drop._replace(kind=EditKind.CONJUNCT, relation=Relation.INDEPENDENCE)
        is_object = (
            tree.relations[first] == "obj" and tree.lemmas[tree.heads[first]] in words.DISTRIBUTIVE
        )
        is_spread = is_object or "both" in tree.words
        return drop.assumed(
            EditKind.CONJUNCT, is_safe=is_spread and not (is_collective or has_number)
        )

    def _reports_the_rest(self, run: range) -> bool:
        """As "claims that", "hopes to" and "That is a myth." do. The table's verbs come before."""
        text, last = self.text, self.text[run[-1]]
        own = text.tree.words[text[run[0]].start : last.stop + 1]
        if text.crosses_a_break(run):
            is_listed = run.start == 0 and {":", "following"} & {*own} and words.NEGATIONS & {*own}
            return len(run) <= _MAX_FRAME and bool(is_listed or words.FRAMES.intersection(own))
        verbs = (text[index].token for index in run if text[index].head is None)
        clauses = (clause for verb in verbs for clause in text.tree.children(verb, ("ccomp",)))
        is_outer = run.start == 0 or run.stop == len(text)
        opens_one = text.tree.xpos[last.stop : last.stop + 1] == ("TO",) or own[-1] == "that"
        is_its_verb = (
            last.term.pos == VERB
            and opens_one
            and len(run) < _MAX_FRAME
            and last.spelling not in words.MOTIONS
        )
        return is_its_verb or (is_outer and any(map(self._is_kept, clauses)))


def _as_range(indices: Iterator[int]) -> range:
    listed = list(indices)
    return range(listed[0], listed[-1] + 1)
