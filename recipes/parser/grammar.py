"""Generate sentences, with their trees, of a kind that web text seldom has and logic often meets:
plain statements with quantifiers, negation and relative clauses.
"""

import random
from dataclasses import dataclass, field

from recipes.parser.word_lists import PREPOSITIONS, Forms, WordLists

# Each word is form/tag/relation. Its head is the last word, whose own head is the noun.
SINGULAR = "a/DT|a/DT|the/DT|every/DT|every/DT|each/DT|no/DT|some/DT|any/DT|not/RB/advmod every/DT"
PLURAL = (
    "the/DT|all/DT|all/DT|no/DT|no/DT|some/DT|most/JJS|most/JJS|many/JJ|few/JJ|several/JJ|both/DT|"
    "any/DT|#|#|at/IN/case least/JJS/nmod #|at/IN/case most/JJS/nmod #|exactly/RB/advmod #|"
    "only/RB/advmod #|more/JJR/advmod than/IN/fixed #|less/JJR/advmod than/IN/fixed #|"
    "not/RB/advmod all/DT|not/RB/advmod many/JJ|almost/RB/advmod no/DT|very/RB/advmod few/JJ"
)
NUMBERS = "two three four five six seven ten twenty 2 3 4 5 6 7 8 12 30".split()
PRONOUNS = "nobody someone everyone somebody".split()
TO_DETERMINER = {"DT": "det", "CD": "nummod"}
MAX_DEPTH = 3


@dataclass(eq=False)
class Node:
    form: str
    tag: str
    lemma: str | None = None
    relation: str = "root"
    left: list["Node"] = field(default_factory=list)
    right: list["Node"] = field(default_factory=list)

    def before(self, relation: str, node: "Node") -> "Node":
        node.relation = relation
        self.left.insert(0, node)
        return self

    def after(self, relation: str, node: "Node") -> "Node":
        node.relation = relation
        self.right.append(node)
        return self

    def in_order(self, head: "Node | None" = None) -> list[tuple["Node", "Node | None"]]:
        """Each word with its head."""
        left, right = (
            [w for c in side for w in c.in_order(self)] for side in (self.left, self.right)
        )
        return [*left, (self, head), *right]


def inflect(forms: Forms, tag: str) -> Node:
    return Node(forms[tag], tag, forms["lemma"])


class Grammar:
    def __init__(self, words: WordLists, seed: int) -> None:
        self.words, self.rng = words, random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def sentence(self) -> Node:
        root = self.existential() if self.chance(0.04) else self.clause(0)
        if self.chance(0.05):
            condition = self.clause(1).before("mark", Node("if", "IN"))
            root.before(
                "advcl", condition.after("punct", Node(",", ",")) if self.chance(0.6) else condition
            )
        return root.after("punct", Node(".", ".")) if self.chance(0.5) else root

    def existential(self) -> Node:
        subject = inflect(self.rng.choice(self.words.nouns), "NN").before("det", Node("no", "DT"))
        subject.after("acl", self.verb_phrase("VBG", 1))
        return Node("is", "VBZ", "be").before("expl", Node("there", "EX")).after("nsubj", subject)

    def clause(self, depth: int) -> Node:
        subject = self.noun_phrase(depth, relative_rate=0.4)
        return self.with_subject(subject, self.predicate(subject.tag == "NNS", depth))

    def with_subject(self, subject: Node, predicate: Node) -> Node:
        is_passive = any(node.relation == "aux:pass" for node in predicate.left)
        return predicate.before("nsubj:pass" if is_passive else "nsubj", subject)

    def finite_tag(self, is_plural: bool) -> str:
        return "VBD" if self.chance(0.55) else "VBP" if is_plural else "VBZ"

    def predicate(self, is_plural: bool, depth: int) -> Node:
        tag, draw = self.finite_tag(is_plural), self.rng.random()
        be = {"VBZ": "is", "VBP": "are", "VBD": "were" if is_plural else "was"}[tag]
        helper, relation, negation_rate = Node(be, tag, "be"), "aux", 0.2
        if draw < 0.55:
            return self.verb_phrase(tag, depth)
        if draw < 0.7:
            helper, negation_rate = (
                Node({"VBZ": "does", "VBP": "do", "VBD": "did"}[tag], tag, "do"),
                1,
            )
            head = self.verb_phrase("VB", depth)
        elif draw < 0.74:
            helper, head = (
                Node(self.rng.choice(["can", "must", "will", "may"]), "MD"),
                self.verb_phrase("VB", depth),
            )
        elif draw < 0.86:
            head, relation = self.adjective(), "cop"
        elif draw < 0.94:
            head = self.verb_phrase("VBG", depth)
        else:
            agent = self.noun_phrase(depth + 1).before("case", Node("by", "IN"))
            head = inflect(self.rng.choice(self.words.transitive), "VBN").after("obl:agent", agent)
            if self.chance(0.5):
                head.before("aux:pass", Node("being", "VBG", "be"))
            else:
                relation = "aux:pass"
        if self.chance(negation_rate):
            head.before("advmod", Node("not", "RB"))
        return head.before(relation, helper)

    def verb_phrase(self, tag: str, depth: int) -> Node:
        if self.chance(0.55):
            verb = inflect(self.rng.choice(self.words.transitive), tag)
            verb.after("obj", self.noun_phrase(depth))
        else:
            verb = inflect(self.rng.choice(self.words.intransitive), tag)
            if self.chance(0.4):
                verb.after("obl", self.noun_phrase(depth).before("case", self.preposition(verb)))
        if self.chance(0.06):
            verb.after("advmod", Node(self.rng.choice(self.words.adverbs), "RB"))
        return verb

    def preposition(self, verb: Node) -> Node:
        word = self.rng.choice(PREPOSITIONS)
        if word == "from" and self.chance(0.5):
            verb.after("advmod", Node(self.rng.choice(["away", "back"]), "RB"))
        return Node(word, "IN")

    def adjective(self) -> Node:
        adjective = Node(self.rng.choice(self.words.adjectives), "JJ")
        if self.chance(0.08):
            other = Node(self.rng.choice(self.words.adjectives), "JJ")
            adjective.after("conj", other.before("cc", Node(self.rng.choice(["or", "and"]), "CC")))
        return adjective.before("advmod", Node("very", "RB")) if self.chance(0.08) else adjective

    def noun_phrase(self, depth: int, relative_rate: float = 0.15) -> Node:
        if self.chance(0.07):
            is_name = self.chance(0.7)
            return Node(
                self.rng.choice(self.words.names if is_name else PRONOUNS),
                "NNP" if is_name else "NN",
            )
        is_plural = self.chance(0.55)
        noun = inflect(self.rng.choice(self.words.nouns), "NNS" if is_plural else "NN")
        if self.chance(0.08):
            noun.before("compound", inflect(self.rng.choice(self.words.nouns), "NN"))
        if self.chance(0.35):
            noun.before("amod", self.adjective())
        if not is_plural or self.chance(0.88):
            determiner = self.determiner(PLURAL if is_plural else SINGULAR)
            noun.before(TO_DETERMINER.get(determiner.tag, "amod"), determiner)
        if depth < MAX_DEPTH and relative_rate > 0.2 and self.chance(0.15):
            case = Node(self.rng.choice(["in", "with", "without", "of", "from", "on"]), "IN")
            noun.after("nmod", self.noun_phrase(MAX_DEPTH).before("case", case))
        if depth < MAX_DEPTH and self.chance(relative_rate):
            noun.after("acl:relcl", self.relative_clause(is_plural, depth + 1))
        return noun

    def determiner(self, choices: str) -> Node:
        choice = self.rng.choice(choices.split("|")).replace("#", self.rng.choice(NUMBERS) + "/CD")
        *modifiers, last = (word.split("/") for word in choice.split())
        head, nodes = Node(*last), [Node(form, tag, relation=rel) for form, tag, rel in modifiers]
        if len(nodes) == 2 and nodes[0].relation == "case":
            nodes = [nodes[1].before("case", nodes[0])]
        elif len(nodes) == 2:
            nodes = [nodes[0].after("fixed", nodes[1])]
        head.left = nodes
        return head

    def relative_clause(self, is_plural: bool, depth: int) -> Node:
        word = self.rng.choice(["who", "who", "that", "that", "which"])
        pronoun = Node(word, "WP" if word == "who" else "WDT")
        if self.chance(0.5):
            clause = self.with_subject(pronoun, self.predicate(is_plural, depth))
            if word == "which" and self.chance(0.4):
                clause.before("punct", Node(",", ",")).after("punct", Node(",", ","))
            return clause
        subject = self.noun_phrase(depth, relative_rate=0.25)
        tag, is_stranded = self.finite_tag(subject.tag == "NNS"), self.chance(0.3)
        verbs = self.words.intransitive if is_stranded else self.words.transitive
        verb = inflect(self.rng.choice(verbs), tag).before("nsubj", subject)
        if is_stranded:  # hung on the verb, since the parser builds no crossing arcs
            verb.after("obl", self.preposition(verb))
        return verb if self.chance(0.12) else verb.before("obl" if is_stranded else "obj", pronoun)
