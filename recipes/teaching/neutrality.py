"""Statements that leave each other open, beside twins that do conflict or follow."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from recipes.teaching import working
from recipes.teaching.corpus import Corpus
from recipes.teaching.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, Kind, Pair, either_way
from recipes.teaching.polarity import is_plain
from recipes.teaching.structure import changed_voice
from recipes.teaching.templates import frames
from recipes.teaching.trees import Parsed, tidy
from recipes.teaching.words import reword, substitutions, word_set

_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ"}


class Caption(NamedTuple):
    """A sentence of the form "A man | is | slicing an onion"."""

    parsed: Parsed
    determiner: str
    actor: str
    be: str
    action: str

    @staticmethod
    def of(sentence: Parsed) -> "Caption | None":
        verb, subject = sentence.root, sentence.subject
        be = verb.dependent("aux")
        if not (subject and be and be.lower in {"is", "are"} and verb.xpos == "VBG"):
            return None
        start, end = subject.extent("det")
        determiner = sentence.text[:start].strip().lower()
        is_whole = sentence.text[end : verb.span[0]].strip() == be.text and subject.upos == "NOUN"
        if (
            not is_whole
            or determiner not in {"a", "an", "the", "some", ""}
            or not is_plain(sentence)
        ):
            return None
        action = sentence.text[verb.span[0] : -1]
        return Caption(sentence, determiner, sentence[start, end], be.lower, action)

    def __str__(self) -> str:
        return tidy(f"{self.determiner} {self.actor} {self.be} {self.action}.")

    def negated(self, rng: Random) -> str:
        _, determiner, actor, be, action = self
        forms = [f"there {be} no {actor} {action}."] * 2 + [f"no {actor} {be} {action}."]
        forms.append(
            f"{determiner or 'the'} {actor} {be}{rng.choice([' not', ' not', 'n’t'])} {action}."
        )
        if not determiner:
            forms[-1] = f"{actor} {be} not {action}."
        if self.parsed.subject and self.parsed.subject.lemma in word_set("people"):
            forms.append(f"{rng.choice(['nobody', 'no one'])} is {action}.")
        return tidy(rng.choice(forms)).replace("’", "'")


def content(sentence: Parsed) -> set[str]:
    return {word.lemma for word in sentence.words if word.upos in _CONTENT}


def negated(sentence: Parsed) -> str | None:
    auxiliary = sentence.root.dependent("aux", "aux:pass", "cop")
    if auxiliary and is_plain(sentence) and auxiliary.text.isalpha():
        return sentence.edit((auxiliary.span, f"{auxiliary.text} not"))
    return None


class Neutrality:
    def __init__(self, corpus: Corpus, rng: Random) -> None:
        self.rng, self.statements, self.scenes = rng, corpus.statements, corpus.captions
        self.captions = [c for s in corpus.captions if (c := Caption.of(s)) and len(s.words) <= 12]
        self.by_word: dict[str, list[Caption]] = defaultdict(list)
        for caption in self.captions:
            for lemma in sorted(content(caption.parsed)):
                self.by_word[lemma].append(caption)
        self.sharing: dict[str, list[Parsed]] = defaultdict(list)
        for sentence in corpus.prose:
            for lemma in sorted(content(sentence)):
                self.sharing[lemma].append(sentence)
        self.notes = [kind.draw for kind in working.written_kinds(rng) if kind.name != "queries"]
        self.notes.append(frames("neutrality", "facts", rng))

    def other_scene(self) -> Iterator[Pair]:
        rng, first = self.rng, self.rng.choice(self.captions)
        lemmas = sorted(content(first.parsed))
        pool = self.by_word[rng.choice(lemmas)] if lemmas and rng.random() < 0.75 else self.captions
        second = rng.choice(pool)
        if first.be == second.be and rng.random() < 0.35:
            second = second._replace(determiner=first.determiner, actor=first.actor)
        if self._adds_action(first, second) and self._adds_action(second, first):
            hypothesis = second.negated(rng) if rng.random() < 0.15 else str(second)
            yield either_way(str(first), hypothesis, NEUTRAL, rng)

    @staticmethod
    def _adds_action(first: Caption, second: Caption) -> bool:
        """Whether the second says something definite that the first does not."""
        verb = second.parsed.root
        new = {w.lemma for w in verb.subtree("nsubj") if w.upos in {"NOUN", "VERB"}}
        new -= content(first.parsed) | word_set("vague") | word_set("categories")
        postures = {first.parsed.root.lemma, verb.lemma}
        is_clash = len(postures) == 2 and postures <= word_set("postures")
        return bool(new) and not (is_clash and content(first.parsed) & content(second.parsed))

    def edited_scene(self) -> Iterator[Pair]:
        rng, caption = self.rng, self.rng.choice(self.captions)
        text, sentence = str(caption), caption.parsed
        yield either_way(text, caption.negated(rng), CONTRADICTION, rng)._replace(kind="negated")
        for name, label in [("scene_opposites", CONTRADICTION), ("scene_others", NEUTRAL)]:
            action = substitutions(name).apply(caption.action, rng)
            yield Pair(text, str(caption._replace(action=action)), label, name)
        actor = substitutions("scene_others").apply(caption.actor, rng)
        if caption.determiner != "the":
            yield Pair(text, str(caption._replace(actor=actor)), NEUTRAL, "other_actor")
        same = tidy(substitutions("scene_synonyms").apply(text, rng, 2))
        yield either_way(text, rng.choice([same, *changed_voice(sentence)]), ENTAILMENT, rng)
        wider = tidy(substitutions("scene_hypernyms").apply(text, rng))
        yield Pair(text, wider, ENTAILMENT, "hypernym")
        if rng.random() < 0.3:
            yield Pair(wider, text, NEUTRAL, "hyponym")

    def unrelated(self) -> Iterator[Pair]:
        rng, first = self.rng, self.rng.choice(self.statements)
        lemmas = sorted(content(first))
        pool = self.sharing.get(rng.choice(lemmas)) if lemmas and rng.random() < 0.5 else None
        second = rng.choice(pool or rng.choice([self.statements, self.statements, self.scenes]))
        mine, theirs = content(first), content(second)
        if len(mine & theirs) <= 1 and len(mine - theirs) >= 2 and len(theirs - mine) >= 2:
            hypothesis = (rng.random() < 0.3 and negated(second)) or second.text
            yield either_way(first.text, hypothesis, NEUTRAL, rng)

    def unrelated_notes(self) -> Iterator[Pair]:
        first, second = (next(iter(self.rng.choice(self.notes)())).hypothesis for _ in range(2))
        if self.rng.random() < 0.2:
            second = self.rng.choice(self.statements).text
        words = [
            {word for word in text.lower().split() if len(word) > 3} for text in (first, second)
        ]
        if len(words[0] & words[1]) <= 1:
            yield either_way(first, second, NEUTRAL, self.rng)

    def other_subject(self) -> Iterator[Pair]:
        """The denial of a statement conflicts with it only if the subject is the same."""
        rng = self.rng
        sentence, stranger = rng.choice(self.statements), rng.choice(self.statements)
        mine, theirs, denial = sentence.subject, stranger.subject, negated(sentence)
        if not (mine and theirs and denial) or mine.xpos != theirs.xpos or mine.upos == "PRON":
            return
        if mine.extent()[0] or len(sentence.words) > 18 or content(sentence) & content(stranger):
            return
        is_short = len(list(theirs.subtree())) <= 3 and not sentence.root.dependent("conj")
        if is_short and is_plain(stranger) and mine.marker("det") in {"the", ""}:
            other = sentence.edit((mine.extent(), stranger[theirs.extent()]))
            yield either_way(other, denial, NEUTRAL, rng)
            yield either_way(reword(sentence.text, rng, 1), denial, CONTRADICTION, rng)


def kinds(corpus: Corpus, rng: Random) -> list[Kind]:
    family = Neutrality(corpus, rng)
    return [
        Kind("other_scene", 10_000, family.other_scene),
        Kind("edited_scene", 11_000, family.edited_scene),
        Kind("unrelated", 6_000, family.unrelated),
        Kind("unrelated_notes", 5_000, family.unrelated_notes),
        Kind("other_subject", 2_500, family.other_subject),
        Kind("facts", 10_000, frames("neutrality", "facts", rng)),
    ]
