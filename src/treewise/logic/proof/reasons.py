"""Put the steps of a proof into plain data and into words."""

from dataclasses import replace

from treewise.english.wordnet import NOUN
from treewise.logic.edits.edit import Basis, Edit, EditKind
from treewise.logic.proof.search import ProofStep
from treewise.logic.relations import MARKS, Relation
from treewise.results import Phrase, Step

_MAX_QUOTED_CHARACTERS = 50
_FACTS = {
    Relation.EQUIVALENCE: "{old} is the same as {new}",
    Relation.FORWARD: "{old} is a kind of {new}",
    Relation.REVERSE: "{new} is a kind of {old}",
    Relation.ALTERNATION: "{old} excludes {new}",
}
_EFFECTS = {
    Relation.EQUIVALENCE: "keeps the meaning",
    Relation.FORWARD: "claims nothing new",
    Relation.REVERSE: "claims more than was said",
    Relation.NEGATION: "reverses the meaning",
    Relation.ALTERNATION: "rules out what was said",
    Relation.COVER: "claims something else",
    Relation.INDEPENDENCE: "claims something else",
}


def describe_step(step: ProofStep) -> Step:
    edit, projection = step.edit, step.projection
    old, new = _phrases(edit)
    fact, relation = None, edit.granted if edit.basis is Basis.FACT else None
    relation = relation or projection.relation
    if edit.kind is EditKind.WORD and old and new and relation in _FACTS:
        fact = _FACTS[relation].format(old=quote(old.text), new=quote(new.text))
    described = Step(
        kind=edit.kind.value,
        old=old,
        new=new,
        relation=projection.relation.value if edit.relation else None,
        polarity=MARKS[projection.direction],
        operators=projection.operators,
        fact=fact,
        projected=projection.projected.value if edit.relation else None,
        truth=step.truth,
        basis=edit.basis.value if edit.relation else None,
    )
    return replace(described, description=_effect(described))


def describe_condition(edit: Edit, relation: Relation) -> str | None:
    """As in "a MacBook is a kind of laptop". Bob is no kind of thing, and has no kinds."""
    sides = (0, 1) if relation is Relation.FORWARD else (1, 0)
    for text, run in zip(edit.texts, edit.runs, strict=True):
        noun = text[run[-1]].token
        is_bare = not (text.tree.has(noun, ("det", "nmod", "nummod")) or text.tree.is_plural(noun))
        if is_bare and text.phrase(run).istitle() and text[run[-1]].term.pos == NOUN:
            return None
    (specific, is_noun), (general, _) = (_dictionary_form(edit, side) for side in sides)
    if not is_noun:
        return f"{quote(specific)} implies {quote(general)}"
    return f"{'an' if specific[0] in 'aeiouAEIOU' else 'a'} {specific} is a kind of {general}"


def _phrases(edit: Edit) -> list[Phrase | None]:
    phrases: list[Phrase | None] = []
    for side, text in enumerate(edit.texts):
        runs = [part.runs[side] for part in edit.parts if part.runs[side]]
        tokens = text.tree.parse.tokens
        if not runs:
            phrases.append(None)
            continue
        first, last = text[min(run[0] for run in runs)], text[max(run[-1] for run in runs)]
        start, end = tokens[first.start].start, tokens[last.stop - 1].end
        phrases.append(Phrase(text=text.tree.parse.text[start:end], start=start, end=end))
    return phrases


def _dictionary_form(edit: Edit, side: int) -> tuple[str, bool]:
    """The user's own spelling, made singular."""
    text, run = edit.texts[side], edit.runs[side]
    phrase, term = text.phrase(run), text.term(run)
    is_noun = term.pos == NOUN
    if is_noun and text.tree.is_plural(text[run[-1]].token):
        base = term.forms[0]
        phrase = phrase[: len(base)] if phrase.casefold().startswith(base) else base
    return phrase, is_noun


def quote(text: str) -> str:
    text = " ".join(text.split())
    if len(text) > _MAX_QUOTED_CHARACTERS:
        text = text[: _MAX_QUOTED_CHARACTERS - 3].rsplit(" ", 1)[0] + "..."
    return f'"{text}"'


def _action(step: Step) -> str:
    if step.old and step.new:
        return f"changing {quote(step.old.text)} to {quote(step.new.text)}"
    phrase = step.old or step.new
    return f"{'dropping' if step.old else 'adding'} {quote(phrase.text if phrase else '')}"


def _effect(step: Step) -> str:
    if step.projected is None:
        return f"{_action(step)} is not known to be safe"
    cause = f", because of {' and '.join(map(quote, step.operators))}" if step.operators else ""
    # The reason names a user's own fact in a sentence of its own.
    is_telling = step.relation != Relation.EQUIVALENCE and step.basis != Basis.FACT
    fact = f" ({step.fact})" if step.fact and is_telling else ""
    return f"{_action(step)}{fact} {_EFFECTS[Relation(step.projected)]}{cause}"
