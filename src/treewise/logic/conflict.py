"""Whether anything suggests that two texts conflict, short of a proof.

A network learns from captions that one word in place of another means a contradiction. In other
text it seldom does: who has an account at one bank may have one at a second.
"""

from collections.abc import Collection

from treewise.logic.analysis.sentence import MarkedSentence, SentencePair
from treewise.logic.analysis.tree import Tree
from treewise.logic.relations import Relation
from treewise.syntax.dependency import ROOT

_SIGNS = {"opposite words", "change of number", "change of negation"}
_INTRODUCES = ("a", "an", "there", "some", "several")


def suggests_conflict(texts: SentencePair, cues: Collection[str]) -> bool:
    premise, hypothesis = texts
    if _only_raises(premise, hypothesis):
        return False
    return (
        not _SIGNS.isdisjoint(cues)
        or _denials(premise) != _denials(hypothesis)
        or _describes_a_scene(premise.tree)
    )


def _only_raises(premise: MarkedSentence, hypothesis: MarkedSentence) -> bool:
    """To ask whether, or to deny that, something happened says neither that it did nor did not."""
    mains = [word for word in hypothesis.words if word.head is None and word.is_content]
    twins = [word for word in premise.words if any(word.same_as(main) for main in mains)]
    return bool(twins) and all(
        any(
            argument.operator.kind == "predicate"
            and argument.operator.dropped is Relation.INDEPENDENCE
            and "clause" in argument.operator.complements
            for argument in twin.context
        )
        or any(
            premise.tree.words[argument.scoped.match.start] == "whether"
            for argument in twin.context
        )
        for twin in twins
    )


def _denials(text: MarkedSentence) -> list[str]:
    """Words such as "no", "never" and "must not", but not "if" or "at most"."""
    scopes = ((word, word.scoped.operator.scope) for word in text.words if word.scoped)
    return sorted(w.spelling for w, scope in scopes if scope.direction < 0 and scope.keeps_cover)


def _describes_a_scene(tree: Tree) -> bool:
    """As a caption does: with no tense, or with something new that is going on now."""
    root = tree.heads.index(ROOT)
    tenses = {xpos for xpos in tree.xpos if xpos in ("VBZ", "VBP", "VBD", "MD")}
    if not tenses:
        return tree.xpos[0] != "VB" and tree.xpos[root] != "VB"
    is_new = tree.words[0] in _INTRODUCES or tree.upos[0] == "NUM"
    is_going_on = tree.words[root].endswith("ing") and not tree.has(root, ("xcomp", "ccomp"))
    return tenses <= {"VBZ", "VBP"} and (is_new or is_going_on)
