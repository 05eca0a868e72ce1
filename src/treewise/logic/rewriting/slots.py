"""The kinds of phrase that a template may ask for.

They go by words and tags, which are right more often than the tree is.
"""

from collections.abc import Callable
from functools import cached_property

from treewise.english.words import DEFINITES, GIVING, STOPS, SUBORDINATORS
from treewise.logic.analysis.operators import Operator, OperatorKind
from treewise.logic.analysis.scopes import find_operators
from treewise.logic.analysis.tree import NOMINAL, Tree

_MAX_NOUN_PHRASE = 12
_TENSED = ("VBZ", "VBD", "MD")
_OPENS_NOUN_PHRASE = (*NOMINAL, "DET", "ADJ", "SYM")


class Slots:
    """Each method says whether a run of the tree's tokens is of its kind."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @cached_property
    def logical(self) -> set[int]:
        """The tokens of operators under which a phrase may not be moved, negated or left alone."""
        operators = (s for s in find_operators(self.tree) if not _is_harmless(s.operator))
        return {token for scoped in operators for token in scoped.match.tokens}

    def is_tensed_verb(self, token: int) -> bool:
        tree = self.tree
        is_helper = tree.upos[token] == "AUX" and tree.xpos[token] == "VBP"
        return is_helper or (tree.xpos[token] in _TENSED and tree.relations[token] != "amod")

    def first_verb(self, run: range) -> int | None:
        """The verb that opens a run, past any adverbs."""
        token = next((t for t in run if self.tree.upos[t] != "ADV"), None)
        return token if token is not None and self.tree.upos[token] in ("VERB", "AUX") else None

    def subject(self, run: range) -> bool:
        """A noun phrase with no clause in it."""
        upos, words = self.tree.upos, self.tree.words
        return (
            0 < len(run) <= _MAX_NOUN_PHRASE
            and upos[run[0]] in _OPENS_NOUN_PHRASE
            and (upos[run[-1]] in NOMINAL or any(map(str.isdigit, words[run[-1]])))
            and not any(words[t] in SUBORDINATORS or words[t] == "," for t in run)
            and not any(self.is_tensed_verb(t) or upos[t] in ("CCONJ", "SCONJ") for t in run)
            and not any(upos[t - 1] in NOMINAL and upos[t] in ("DET", "SYM") for t in run[1:])
        )

    def noun_phrase(self, run: range) -> bool:
        """With no quantifier but an article or a number."""
        return self.subject(run) and self.logical.isdisjoint(run)

    def definite(self, run: range) -> bool:
        return self.noun_phrase(run) and (
            self.tree.words[run[0]] in DEFINITES or self.tree.upos[run[0]] == "PROPN"
        )

    def uncounted(self, run: range) -> bool:
        """Its verb can be negated: "3 tests did not fail" does not deny "3 tests failed"."""
        head = next((t for t in run if self.tree.upos[t] in ("NOUN", "PROPN")), run.stop)
        return self.noun_phrase(run) and "NUM" not in self.tree.upos[run.start : head]

    def nouns(self, run: range) -> bool:
        return bool(run) and all(self.tree.upos[t] in ("NOUN", "PROPN", "ADJ") for t in run)

    def verb_phrase(self, run: range) -> bool:
        return self.first_verb(run) is not None and self.anything(run)

    def tensed(self, run: range) -> bool:
        verb = self.first_verb(run)
        return verb is not None and self.is_tensed_verb(verb) and self.anything(run)

    def gerund(self, run: range) -> bool:
        return bool(run) and self.tree.words[run[0]].endswith("ing") and self.anything(run)

    def lone(self, run: range) -> bool:
        """A verb phrase that holds no other clause."""
        return self.verb_phrase(run) and self._is_one_clause(run)

    def plain(self, run: range) -> bool:
        """A verb phrase with no other clause, and no negation, modal or quantifier."""
        return self.lone(run) and self.logical.isdisjoint(run)

    def order(self, run: range) -> bool:
        """A command, which is more than its verb."""
        is_bare = len(run) > 1 and self.tree.xpos[run[0]] in ("VB", "VBP")
        return is_bare and self.tree.words[run[0]] != "do" and self._is_one_clause(run)

    def degree(self, run: range) -> bool:
        if len(run) == 2:
            return self.tree.words[run[0]] == "more" and self.tree.upos[run[1]] == "ADJ"
        return len(run) == 1 and self.tree.words[run[0]].endswith("er")

    def anything(self, run: range) -> bool:
        """Within one sentence, and not parting "only" or "even" from its "if"."""
        words = self.tree.words[run.start : run.stop]
        return bool(run) and words[-1] not in ("only", "even") and STOPS.isdisjoint(words)

    def tail(self, run: range) -> bool:
        """Nothing, or closing phrases that say when, where or how."""
        if not run:
            return True
        first = self.tree.words[run[0]]
        is_opened = self.tree.upos[run[0]] in ("ADP", "ADV") or first in ("to", "last", "yesterday")
        return is_opened and first not in ("of", "except") and self.anything(run)

    def _is_one_clause(self, run: range) -> bool:
        tree = self.tree
        return sum(map(self.is_tensed_verb, run)) < 2 and not any(
            tree.words[t] in SUBORDINATORS
            or tree.upos[t] == "SCONJ"
            or tree.relations[t] == "nsubj"
            for t in run
        )


def _is_harmless(operator: Operator) -> bool:
    is_article = operator.definite or operator.names_one or operator.bounds is not None
    is_local = operator.kind in (OperatorKind.SILENT, OperatorKind.MODIFIER)
    return is_local or (is_article and operator.scope.direction > 0)


def _one_word(test: Callable[[Tree, int], bool]) -> Callable[[Slots, range], bool]:
    return lambda slots, run: len(run) == 1 and test(slots.tree, run[0])


SLOTS: dict[str, Callable[[Slots, range], bool]] = {
    "SUBJECT": Slots.subject,
    "NP": Slots.noun_phrase,
    "THE": Slots.definite,
    "UNCOUNTED": Slots.uncounted,
    "NOUNS": Slots.nouns,
    "VP": Slots.verb_phrase,
    "TENSED": Slots.tensed,
    "UNTENSED": lambda slots, run: slots.verb_phrase(run) and not slots.tensed(run),
    "GERUND": Slots.gerund,
    "SIMPLE": lambda slots, run: slots.tensed(run) and slots.lone(run),
    "PLAIN": Slots.plain,
    "LONE": Slots.lone,
    "FULL": lambda slots, run: (
        len(run) > 1 and slots.plain(run)
    ),  # it shares no object with the next
    "ORDER": Slots.order,
    "DEGREE": Slots.degree,
    "ANY": Slots.anything,
    "TAIL": Slots.tail,
    "UNTIMED": lambda slots, run: slots.tail(run) and not any(map(slots.is_tensed_verb, run)),
    "START": lambda slots, run: not run or slots.anything(run),
    "END": lambda slots, run: not run or slots.tree.upos[run[0]] not in (*NOMINAL, "PART"),
    "VERB": _one_word(lambda tree, token: tree.upos[token] == "VERB"),
    "GIVE": _one_word(lambda tree, token: tree.lemmas[token] in GIVING),
    "AUX": _one_word(lambda tree, token: tree.upos[token] == "AUX"),
    "BE": _one_word(lambda tree, token: tree.lemmas[token] == "be"),
    "WH": _one_word(lambda tree, token: tree.xpos[token].startswith("W")),
    "NUMBER": _one_word(lambda tree, token: tree.upos[token] == "NUM"),
}
