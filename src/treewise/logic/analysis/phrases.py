"""The phrases of a tree that operators take as arguments, as sets of tokens."""

from treewise.logic.analysis.tree import SUBJECTS, VERB_HELPERS, Tree
from treewise.syntax.dependency import ROOT

ARGUMENTS = (*SUBJECTS, "obj", "iobj", "obl", "advmod")
INSIDE_NOUN_PHRASE = ("compound", "amod", "nummod", "flat", "det", "advmod")
_CLAUSE_PARTS = (*SUBJECTS, *VERB_HELPERS, "advcl", "parataxis", "mark", "discourse")


def noun_phrase(tree: Tree, head: int) -> set[int]:
    """A noun with what narrows it, less any clause that it heads or phrase joined to it."""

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
    if tree.xpos[head + 1 : head + 2] == ("PRP",) and tree.relations[head + 1] == "nsubj":
        verb = tree.heads[head + 1]
        phrase |= tree.subtree(verb) if tree.relations[verb] == "parataxis" else set()
    return phrase


def said_of(tree: Tree, phrase: int) -> set[int]:
    """The scope of a quantified phrase: its clause if it is the subject, else its verb phrase."""
    own, is_possessor = tree.subtree(phrase), tree.full_relations[phrase] == "nmod:poss"
    while tree.full_relations[phrase] in ("nmod:poss", "conj") and not tree.is_clause(phrase):
        phrase = tree.heads[phrase]
    predicate, relation = tree.heads[phrase], tree.relations[phrase]
    if predicate == ROOT or relation not in ARGUMENTS:
        return set()
    if relation in SUBJECTS:
        scope = clause(tree, predicate, start=min(tree.subtree(phrase)), shares_subject=True)
    else:
        scope = clause(tree, predicate, start=min(predicate, phrase), shares_subject=False)
    return scope - (
        own if is_possessor else tree.subtree(phrase)
    )  # "no child's bed" takes in "bed"


def clause(tree: Tree, predicate: int, *, start: int, shares_subject: bool) -> set[int]:
    """A predicate with its dependents from token `start` on, less any clause that stands alone."""

    def belongs(child: int) -> bool:
        relation = tree.relations[child]
        if relation == "conj":
            return not tree.has(child, SUBJECTS) and (
                shares_subject or not _stands_apart(tree, child)
            )
        return child >= start and relation not in ("parataxis", "punct", "discourse")

    return {predicate} | tree.subtree(*filter(belongs, tree.children(predicate)))


def _stands_apart(tree: Tree, verb: int) -> bool:
    """Whether a conjunct stands outside a negation, as in "did not sing but danced"."""
    coordinators = {tree.words[cc] for cc in tree.children(verb, ("cc",))}
    is_tensed = tree.xpos[verb] in ("VBZ", "VBD") and "or" not in coordinators
    return "but" in coordinators or tree.has(verb, VERB_HELPERS) or is_tensed
