"""A phrase made more general or more specific, under operators of each direction."""

import re
from collections.abc import Iterator
from random import Random

from recipes.teaching.corpus import Corpus
from recipes.teaching.pairs import NEUTRAL, NOT_ENTAILMENT, Kind, Pair, one_way
from recipes.teaching.polarity import DOWN, UP, direction, is_open, is_plain
from recipes.teaching.templates import Filling, frames, slot
from recipes.teaching.trees import Parsed, Span, Word, tidy
from recipes.teaching.wordnet import hypernyms
from recipes.teaching.words import entries, inflect, inflect_word, table, word_set

Step = tuple[str, str]  # a specific phrase and a more general one; * marks the words to inflect
_NAMES = {UP: "up", DOWN: "down"}
_CONTEXT_SLOT = re.compile(r"\{([NTV])([-+=])(?::(\w+))?\}")


def is_droppable(word: Word) -> bool:
    head, preposition = word.head, word.marker("case")
    if not head or word.dependent("conj") or head.lemma in word_set("light_words"):
        return False
    match word.relation:
        case "amod":
            return head.upos == "NOUN" and word.lower in word_set("plain_adjectives")
        case "advmod":
            return head.upos == "VERB" and word.lower in word_set("manner_adverbs")
        case "acl:relcl":
            return head.upos == "NOUN" and not head.dependent("cop")
        case "nmod":
            is_free = preposition in {"in", "with", "from", "near", "at", "on"}
            return head.upos == "NOUN" and is_free and word.lemma not in word_set("light_words")
        case "obl":
            is_free = preposition in {"in", "at", "near", "during", "on", "outside", "inside"}
            has_object = bool(head.dependent("obj")) or head.lemma in word_set("whole_verbs")
            return is_free and has_object and word.lemma not in word_set("light_words")
    return False


class Monotonicity:
    def __init__(self, corpus: Corpus, rng: Random) -> None:
        self.rng, self.hypernyms = rng, hypernyms(corpus.wordnet)
        self.sentences = corpus.statements + corpus.captions
        self.sites: dict[int | None, list[tuple[Parsed, Span, str]]] = {UP: [], DOWN: [], None: []}
        self.embeddable: list[tuple[Parsed, Span, str]] = []
        for sentence in self.sentences:
            for word, span, new in self._generalisations(sentence):
                polarity = direction(sentence, word)
                self.sites[polarity].append((sentence, span, new))
                if polarity == UP and is_open(word) and _is_one_clause(sentence):
                    self.embeddable.append((sentence, span, new))
        self.real_verbs = [step for s in self.sentences for step in self._verb_steps(s)]
        self.real_people = [step for s in corpus.captions for step in self._subject_steps(s)]
        common = {word.lemma for s in self.sentences for word in s.words if word.upos == "NOUN"}
        self.nouns = sorted(common & self.hypernyms.keys())

    def _generalisations(self, sentence: Parsed) -> Iterator[tuple[Word, Span, str]]:
        """The head of each phrase that can be widened, with the edit that does it."""
        for word in sentence.words:
            if word.head and is_droppable(word):
                yield word.head, word.extent(), ""
            is_whole = word.upos == "NOUN" and not word.dependent("compound", "nmod", "conj")
            if is_whole and word.relation != "compound" and word.lemma in self.hypernyms:
                general = self.rng.choice(self.hypernyms[word.lemma])
                yield word, word.span, inflect_word(general, word.xpos)

    def _steps(self, sentence: Parsed, head: Word, span: Span) -> Iterator[Step]:
        start, end = span
        for word, (left, right), new in self._generalisations(sentence):
            is_reached = word is head or (word.head is head and word.marker("det") in {"a", "an"})
            if is_reached and head.span[1] <= left and right <= end:
                before = sentence[start, head.span[0]] + head.lemma + "*"
                after = sentence.text[head.span[1] : left] + new + sentence.text[right:end]
                yield before + sentence.text[head.span[1] : end], before + after.rstrip()

    def _verb_steps(self, sentence: Parsed) -> Iterator[Step]:
        verb = sentence.root
        rest = [child for child in verb.children if child.span > verb.span]
        is_simple = all(c.relation in {"obj", "obl", "punct", "compound:prt"} for c in rest)
        is_active = verb.upos == "VERB" and verb.dependent("nsubj")
        end = len(sentence.text) - 1
        has_pronoun = any(w.upos == "PRON" and w.span > verb.span for w in sentence.words)
        is_short = end - verb.span[0] < 70 and "," not in sentence.text[verb.span[0] :]
        is_action = verb.lemma not in word_set("light_words")
        if is_simple and is_active and is_short and is_action and not has_pronoun:
            yield from (
                self._steps(sentence, verb, (verb.span[0], end)) if is_plain(sentence) else ()
            )

    def _subject_steps(self, sentence: Parsed) -> Iterator[Step]:
        noun = sentence.subject
        if noun and noun.marker("det") in {"a", "the"} and noun.lemma in word_set("people"):
            yield from self._steps(sentence, noun, noun.extent("det", "nummod"))

    def real(self, polarity: int) -> list[Pair]:
        sentence, span, new = self.rng.choice(self.sites[polarity])
        return one_way(*(sentence.text, sentence.edit((span, new)))[::polarity])

    def embedded(self) -> list[Pair]:
        """A real statement under an operator: on its subject, on its verb, or around it."""
        rng, (sentence, span, new) = self.rng, self.rng.choice(self.embeddable)
        subject, auxiliary = sentence.subject, sentence.root.dependent("aux", "aux:pass", "cop")
        determiner = subject and subject.dependent("det")
        is_in_subject = bool(subject and span[1] <= subject.extent()[1])
        if determiner and determiner.lower in {"a", "an"} and rng.random() < 0.7:
            word = rng.choice(["no", "every", "each", "at most one", "at least one", "not every"])
            downward = {
                "no",
                "at most one",
                *(["every", "each"] if is_in_subject else ["not every"]),
            }
            polarity, change = DOWN if word in downward else UP, (determiner.span, word)
        elif auxiliary and auxiliary.text.isalpha() and auxiliary.span < span:
            word = rng.choice(["not", "not", "never", "also", "really"])
            polarity = UP if word in {"also", "really"} else DOWN
            change = auxiliary.span, f"{auxiliary.text} {word}"
        else:
            polarity = rng.choice([UP, DOWN, DOWN])
            word = rng.choice(entries(table("monotonicity")["prefixes"][_NAMES[polarity]]))
            change = (0, 0), f"{word} "
        texts = sentence.edit(change), sentence.edit(change, (span, new))
        return one_way(*texts[::polarity]) if span[0] else []

    def _chain(self, name: str) -> Step:
        chain = self.rng.choice(slot(name)).split(" > ")
        specific, general = sorted(self.rng.sample(range(len(chain)), 2))
        return chain[specific], chain[general]

    def _noun_step(self, name: str) -> Step:
        noun, chance = f"{{{name}}}*", self.rng.random()
        if chance < 0.25:
            specific, general = self._chain(f"{name}_chain")
            return f"{specific}*", f"{general}*"
        if chance < 0.4 and name == "thing":
            word = self.rng.choice(self.nouns)
            return f"{word}*", f"{self.rng.choice(self.hypernyms[word])}*"
        if chance < 0.4:
            return self.rng.choice(self.real_people)
        if chance < 0.5:
            other = f"{{{name}2}}*"
            return noun, self.rng.choice([f"{noun} or {other}", f"{other} or {noun}"])
        before, after = f"{{{name}_adjective}} {noun}", f"{noun} {{{name}_modifier}}"
        both = f"{before} {{{name}_modifier}}"
        steps = [(before, noun), (after, noun)] * 3 + [(both, before), (both, after), (both, noun)]
        return self.rng.choice(steps)

    def _verb_step(self, filling: Filling) -> Step:
        chance = self.rng.random()
        if chance < 0.35:
            return self.rng.choice(self.real_verbs)
        if chance < 0.6:
            specific, general = self._chain("verb_chain")
            return _starred(specific), _starred(general)
        act, other = (_starred(filling.fill(name)) for name in ("{act}", "{act2}"))
        if chance < 0.8:
            return f"{act} {{adjunct}}", act
        first, second = self.rng.sample([act, other], 2)
        return self.rng.choice([(f"{first} and {second}", act), (act, f"{first} or {second}")])

    def in_context(self) -> list[Pair]:
        """Edit one marked slot of a context. N is a person, T a thing and V a verb phrase."""
        rng, filling = self.rng, Filling(self.rng)
        kind = rng.choice(table("monotonicity")["context_shares"])
        context = rng.choice(entries(table("monotonicity")["contexts"][kind]))
        slots = list(_CONTEXT_SLOT.finditer(context))
        edited, texts = rng.choice(slots), [context, context]
        for match in slots:
            noun = {"N": "person", "T": "thing"}.get(match[1])
            step = self._noun_step(noun) if noun else self._verb_step(filling)
            if match is not edited:
                step = (step[rng.random() < 0.8],) * 2
            texts = [
                text.replace(match[0], inflect(filling.fill(phrase), match[3] or ""), 1)
                for text, phrase in zip(texts, step, strict=True)
            ]
        specific, general = (tidy(filling.fill(text)) for text in texts)
        if edited[2] == "=":
            label = NEUTRAL if "xactly" not in context else NOT_ENTAILMENT
            pairs = [Pair(specific, general, label), Pair(general, specific, label)]
        else:
            pairs = one_way(specific, general) if edited[2] == "+" else one_way(general, specific)
        name = {"+": "up", "-": "down", "=": "flat"}[edited[2]]
        return [
            pair._replace(kind=f"{kind}_{name}") for pair in rng.sample(pairs, rng.randint(1, 2))
        ]


def _is_one_clause(sentence: Parsed) -> bool:
    is_simple = not sentence.having("conj", "advcl", "ccomp", "parataxis", "expl", "cc")
    return is_simple and "," not in sentence.text and len(sentence.words) <= 18


def _starred(phrase: str) -> str:
    return re.sub(r"^\S+", r"\g<0>*", phrase)


def kinds(corpus: Corpus, rng: Random) -> list[Kind]:
    family = Monotonicity(corpus, rng)
    return [
        Kind("real_up", 7_000, lambda: family.real(UP)),
        Kind("real_down", 600, lambda: family.real(DOWN)),
        Kind("embedded", 11_000, family.embedded),
        Kind("context", 40_000, family.in_context),
        Kind("operators", 4_000, frames("monotonicity", "operators", rng)),
    ]
