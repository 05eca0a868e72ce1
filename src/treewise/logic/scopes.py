"""Find each operator in a tree, and the tokens over which it acts."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from treewise.logic.operators import Mention, mentions_at, operator_named
from treewise.logic.tree import NOMINAL, SUBJECTS, VERB_HELPERS, Tree
from treewise.syntax.dependency import ROOT

# Pronouns that are a determiner and a noun in one word.
FUSED_PRONOUNS = {
    determiner + ending: (determiner, noun)
    for determiner in ("no", "some", "any", "every")
    for ending, noun in [
        ("body", "person"),
        ("one", "person"),
        ("thing", "thing"),
        ("where", "place"),
    ]
} | {"none": ("no", "thing")}

_ARGUMENTS = ("obj", "iobj", "obl", "advmod")
_INSIDE_NOUN_PHRASE = ("compound", "amod", "nummod", "flat", "det", "advmod")
_CLAUSE_PARTS = (*SUBJECTS, *VERB_HELPERS, "advcl", "parataxis", "mark", "discourse")


class Use(NamedTuple):
    """An operator in a sentence. `head` is the token that it modifies, marks or determines."""

    mention: Mention
    head: int
    scope: frozenset[int] = frozenset()
    restrictor: frozenset[int] = frozenset()


def find_uses(tree: Tree) -> list[Use]:
    uses: list[Use] = []
    position = 0
    while position < len(tree):
        found = (_FINDERS[m.operator.kind](tree, m) for m in _mentions(tree, position))
        use = next(filter(None, found), None)
        uses += [use] if use else []
        position = use.mention.stop if use else position + 1
    return [_in_surface_order(tree, use, uses) for use in uses]


def _mentions(tree: Tree, position: int) -> Iterator[Mention]:
    if fused := FUSED_PRONOUNS.get(tree.words[position]):
        mentions = mentions_at(tree.words, tree.lemmas, position)
        yield from mentions or [Mention(operator_named(fused[0]), position, position + 1)]
    else:
        yield from mentions_at(tree.words, tree.lemmas, position)


def _in_surface_order(tree: Tree, use: Use, uses: list[Use]) -> Use:
    """Of two quantifiers in one clause, the earlier takes the wider scope."""
    scope = use.scope
    for other in uses:
        start, operator = other.mention.start, other.mention.operator
        if start < use.mention.start and use.mention.start in other.scope:
            scope -= {*range(start, other.mention.stop), *other.restrictor}
        if operator.outscopes_negation and use.mention.operator.kind in ("adverb", "modal"):
            scope -= set() if use.mention.start in other.scope else {start, *other.scope}
    return use._replace(scope=scope)


def _span(mention: Mention) -> set[int]:
    return set(range(mention.start, mention.stop))


def _determiner(tree: Tree, mention: Mention) -> Use | None:
    is_pronoun = tree.words[mention.stop - 1] in FUSED_PRONOUNS
    is_measure = bool(mention.amounts) and not mention.amounts[-1].is_count
    noun = mention.stop - 1 if is_pronoun else _noun_after(tree, mention)
    if is_measure and tree.upos[mention.start] == "ADJ" and mention.stop == mention.start + 1:
        return None  # "the monthly plan"
    if is_measure and (noun is None or tree.words[mention.stop - 1] not in ("of", "the")):
        top = tree.top(_span(mention))
        return Use(mention, top, frozenset(_said_of(tree, top) - _span(mention)))
    if noun is None or (mention.operator.only_over and "than" not in tree.words[noun : noun + 2]):
        return None
    base = set(range(mention.start, noun + 1))
    head = tree.top(base)
    restrictor = {t for t in base | noun_phrase(tree, head) if t >= mention.stop - is_pronoun}
    scope = _said_of(tree, head) - restrictor - _span(mention)
    return Use(mention, noun, frozenset(scope), frozenset(restrictor))


def _noun_after(tree: Tree, mention: Mention) -> int | None:
    """The noun that a determiner opens, or None if the words are no determiner here."""
    first, after = mention.start, mention.stop
    if after == len(tree) or tree.upos[after] in ("ADP", "AUX", "SCONJ", "CCONJ", "PART"):
        return None
    is_alone = after == first + 1
    is_misread = (
        tree.words[first] == "most"
        and (not first or tree.upos[first - 1] != "DET")
        and tree.is_plural(tree.heads[tree.heads[first]])
    )
    if tree.words[after] in ",.;:?!)" or (
        is_alone and not is_misread and (tree.words[first], tree.upos[first]) in _NOT_DETERMINERS
    ):
        return None
    if mention.operator.bounds == "bare" and (_is_label(tree, first) or tree.upos[after] == "DET"):
        return None
    is_floated = tree.words[first] in ("all", "both", "each") and tree.upos[after] == "VERB"
    for token in range(after, len(tree)):
        if tree.upos[token] in NOMINAL or token == tree.heads[after - 1]:
            is_modifier = tree.heads[token] > token and (
                tree.relations[token] in _INSIDE_NOUN_PHRASE
                or (tree.full_relations[token] == "nmod:poss" and tree.upos[token] == "PRON")
            )
            if not is_modifier:
                return None if is_floated and tree.upos[token] == "VERB" else token
        elif tree.upos[token] in ("ADP", "AUX", "SCONJ"):
            break
    return after


def _is_label(tree: Tree, number: int) -> bool:
    """As in "section 4" and "version 3.8"."""
    is_hung_back = 0 <= tree.heads[number] < number and number - tree.heads[number] <= 2
    return (
        tree.words[number][0].isdigit()
        and is_hung_back
        and tree.upos[tree.heads[number]] in NOMINAL
    )


_NOT_DETERMINERS = {
    ("most", "ADV"),
    ("much", "ADV"),
    ("no", "INTJ"),
    ("both", "CCONJ"),
    ("either", "CCONJ"),
    ("neither", "CCONJ"),
    ("this", "PRON"),
    ("these", "PRON"),
}


def noun_phrase(tree: Tree, head: int) -> set[int]:
    """A noun with what narrows it, but not a clause that it heads, nor a noun phrase joined to it."""

    def narrows(child: int) -> bool:
        relation = tree.relations[child]
        if relation == "conj":
            return not tree.is_clause(child) and not tree.has(child, ("det", "nummod", "case"))
        return relation not in (*_CLAUSE_PARTS, "appos", "case", "cc", "punct")

    phrase = {head} | tree.subtree(*filter(narrows, tree.children(head)))
    # A phrase right after "every Monday" narrows it, though parsers hang it on the verb.
    if tree.relations[head] == "obl" and not tree.has(head, ("case",)) and head + 1 < len(tree):
        following = (
            c for c in tree.children(tree.heads[head], ("obl",)) if min(tree.subtree(c)) == head + 1
        )
        phrase |= tree.subtree(*following)
    # So does a clause with no "that", as in "every fish it sees".
    if (
        head + 1 < len(tree)
        and tree.xpos[head + 1] == "PRP"
        and tree.relations[head + 1] == "nsubj"
    ):
        verb = tree.heads[head + 1]
        phrase |= tree.subtree(verb) if tree.relations[verb] == "parataxis" else set()
    return phrase


def _said_of(tree: Tree, phrase: int) -> set[int]:
    """The scope of a quantified phrase: its clause if it is the subject, else its verb phrase."""
    while tree.full_relations[phrase] in ("nmod:poss", "conj") and not tree.is_clause(phrase):
        phrase = tree.heads[phrase]
    predicate, relation = tree.heads[phrase], tree.relations[phrase]
    if predicate == ROOT or relation not in (*SUBJECTS, *_ARGUMENTS):
        return set()
    if relation in SUBJECTS:
        scope = _clause(tree, predicate, start=min(tree.subtree(phrase)), shares_subject=True)
    else:
        scope = _clause(tree, predicate, start=min(predicate, phrase), shares_subject=False)
    return scope - tree.subtree(phrase)


def _clause(tree: Tree, predicate: int, *, start: int, shares_subject: bool) -> set[int]:
    """A predicate with its dependents from token `start` on, less any clause that stands alone."""

    def belongs(child: int) -> bool:
        relation = tree.relations[child]
        if relation == "conj":
            return not tree.has(child, SUBJECTS) and (shares_subject or not _is_finite(tree, child))
        return child >= start and relation not in ("parataxis", "punct", "discourse")

    return {predicate} | tree.subtree(*filter(belongs, tree.children(predicate)))


def _is_finite(tree: Tree, verb: int) -> bool:
    has_but = any(tree.words[cc] == "but" for cc in tree.children(verb, ("cc",)))
    return has_but or tree.has(verb, VERB_HELPERS) or tree.xpos[verb] in ("VBZ", "VBD")


def _adverb(tree: Tree, mention: Mention) -> Use | None:
    top = tree.top(_span(mention))
    if tree.upos[top] in ("NOUN", "PROPN") and mention.stop - mention.start == 1:
        return None  # "a can", "in May"
    head = top if tree.heads[top] == ROOT or tree.relations[top] == "conj" else tree.heads[top]
    if tree.relations[head] in VERB_HELPERS:
        head = tree.heads[head]
    scope = _clause(tree, head, start=mention.stop, shares_subject=False)
    # In a question the subject follows "not", yet stands outside it.
    if not tree.has(head, ("expl",)):
        scope -= tree.subtree(*tree.children(head, ("nsubj",)))
    if head < mention.start and tree.upos[head] != "AUX" and tree.lemmas[head] != "be":
        scope -= {head}
    return Use(mention, head, frozenset(scope - _span(mention)))


def _modal(tree: Tree, mention: Mention) -> Use | None:
    """A helping verb acts as an adverb does, and a word like "allowed" on its complement."""
    words = _span(mention)
    if any(tree.upos[word] == "AUX" and tree.relations[word] == "aux" for word in words):
        return _adverb(tree, mention)
    top = tree.top(words)
    if tree.words[mention.stop - 1] in ("to", "from"):
        verbs = (t for t in range(mention.stop, len(tree)) if tree.upos[t] not in ("ADV", "AUX"))
        verb = next(verbs, None)
        if verb is None or not tree.is_clause(verb):
            return None
        return Use(
            mention, verb, frozenset(t for t in tree.subtree(top, verb) if t >= mention.stop)
        )
    if tree.xpos[top] == "MD":
        return _adverb(tree, mention)
    if not tree.has(top, VERB_HELPERS) or tree.has(top, ("obj", "xcomp")):
        return None
    # "Smoking is prohibited here": the subject is what is ruled on.
    return Use(mention, top, frozenset(_clause(tree, top, start=0, shares_subject=False) - words))


def _focus(tree: Tree, mention: Mention) -> Use | None:
    head = tree.heads[mention.start]
    if head == ROOT:
        return None
    if tree.relations[head] not in (*SUBJECTS, *_ARGUMENTS) or head < mention.start:
        use = _adverb(tree, mention)
        return use and Use(mention, head, restrictor=use.scope)
    phrase = tree.subtree(head) - _span(mention)
    return Use(mention, head, frozenset(_said_of(tree, head)), frozenset(phrase))


def _marker(tree: Tree, mention: Mention) -> Use | None:
    head = tree.heads[mention.stop - 1]
    if mention.start <= head < mention.stop:
        head = tree.heads[tree.top(_span(mention))]
    if head < mention.stop:  # the parser took the marker for the head of its phrase
        head = tree.top(_span(mention))
    scope = {token for token in tree.subtree(head) if token >= mention.stop}
    is_quantified = any(tree.words[d] != "any" for d in tree.children(head, ("det", "nummod")))
    fits = {
        None: True,
        "clauses": (tree.is_clause(head) and tree.xpos[head] != "VBN")
        or (
            tree.has(head, VERB_HELPERS) and min(tree.children(head, VERB_HELPERS)) > mention.start
        ),
        "unquantified": not is_quantified,
    }
    return (
        Use(mention, head, frozenset(scope)) if scope and fits[mention.operator.only_over] else None
    )


def _predicate(tree: Tree, mention: Mention) -> Use | None:
    for child in tree.children(mention.start):
        if _complement_kind(tree, child) in mention.operator.complements:
            markers = {mark for mark in tree.children(child, ("mark",)) if tree.words[mark] == "to"}
            return Use(mention, child, frozenset(tree.subtree(child) - markers))
    return None


def _complement_kind(tree: Tree, token: int) -> str | None:
    marks = {tree.words[mark] for mark in tree.children(token, ("mark",))}
    relation = tree.relations[token]
    if relation == "obj":
        return "object"
    if relation in ("xcomp", "csubj") and "to" in marks:
        return "infinitive"
    if relation == "xcomp" or (relation == "advcl" and marks & {"from", "in"}):
        return "gerund" if tree.is_clause(token) else None
    is_question = marks & {"if", "whether"}
    return "clause" if relation in ("ccomp", "csubj") and not is_question else None


def _modifier(tree: Tree, mention: Mention) -> Use | None:
    top = tree.top(_span(mention))
    head = tree.heads[top]
    if head < mention.stop or tree.relations[top] not in _INSIDE_NOUN_PHRASE:
        return None
    if mention.operator.only_over == "predicates":
        return Use(mention, head, frozenset([head])) if tree.has(head, ("cop",)) else None
    openers = {tree.words[word] for word in tree.children(head, ("det", "nmod")) if word < top}
    if mention.operator.only_over == "definites" and openers <= {"a", "an"}:
        return None  # "a second chance"
    return Use(mention, head, frozenset(range(mention.stop, head + 1)))


def _silent(tree: Tree, mention: Mention) -> Use | None:
    return None if mention.operator.only_over and mention.start else Use(mention, mention.start)


_FINDERS: dict[str, Callable[[Tree, Mention], Use | None]] = {
    "determiner": _determiner,
    "modal": _modal,
    "adverb": _adverb,
    "focus": _focus,
    "marker": _marker,
    "predicate": _predicate,
    "modifier": _modifier,
    "silent": _silent,
}
