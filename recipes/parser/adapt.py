"""Go on training a parser run on the treebank mixed with generated sentences.

python -m recipes.parser.adapt DATA WORDNET runs/parser runs/parser-adapted
"""

import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import conllu
import spacy
import typer

from recipes.parser.grammar import Grammar, Node
from recipes.parser.treebank import read_treebank, words_of
from recipes.parser.word_lists import collect

N_SENTENCES = 10_000
MAX_WORDS = 28
N_STEPS = 2000
LEARNING_RATE = 0.001


class Annotator:
    """Gives a generated word the lemma, part of speech and features that the treebank would."""

    def __init__(self, treebank: list[conllu.TokenList]) -> None:
        self._seen: dict[tuple[str, ...], Counter[tuple[str, str, str]]] = defaultdict(Counter)
        for word in (word for sentence in treebank for word in words_of(sentence)):
            features = "|".join(f"{key}={value}" for key, value in (word["feats"] or {}).items())
            form, tag, relation = word["form"].lower(), word["xpos"], word["deprel"]
            for key in self._keys(form, tag, relation):
                if len(key) > 1 or word["upos"] not in ("AUX", "PRON"):  # a new word is neither
                    lemma = word["lemma"].lower() if len(key) > 1 else ""
                    self._seen[key][lemma, word["upos"], features or "_"] += 1

    @staticmethod
    def _keys(form: str, tag: str, relation: str) -> list[tuple[str, ...]]:
        return [(form, tag, relation), (form, tag), (tag,)]

    def write(self, words: list[tuple[Node, Node | None]]) -> str:
        numbers = {node: number for number, (node, _) in enumerate(words, start=1)}
        lines = []
        for node, head in words:
            key = next(k for k in self._keys(node.form, node.tag, node.relation) if k in self._seen)
            (lemma, upos, features), _ = self._seen[key].most_common(1)[0]
            lemma = node.lemma or lemma or node.form
            cells = [numbers[node], node.form, lemma, upos, node.tag, features]
            lines.append(
                "\t".join(map(str, [*cells, numbers.get(head, 0), node.relation, "_", "_"]))
            )
        return "\n".join(lines) + "\n\n"


def main(data: Path, wordnet: Path, first_run: Path, run: Path) -> None:
    source = first_run / "model-best"
    nlp = spacy.load(source)
    treebank = read_treebank(str(data / "ud_ewt/en_ewt-ud-train.conllu.gz"))
    known = {nlp.vocab.strings[key] for key in nlp.vocab.vectors}
    grammar, annotator = Grammar(collect(treebank, wordnet, known), seed=0), Annotator(treebank)
    generated: list[str] = []
    while len(generated) < N_SENTENCES:
        if len(words := grammar.sentence().in_order()) <= MAX_WORDS:
            generated.append(annotator.write(words))
    run.mkdir(parents=True, exist_ok=True)
    mixed = run / "mixed.conllu"
    mixed.write_text("".join([sentence.serialize() for sentence in treebank] + generated))

    config = spacy.util.load_config(source / "config.cfg")
    # The lemmatiser starts afresh, because a loaded one no longer learns from its own labels.
    kept = set(nlp.pipe_names) - {"trainable_lemmatizer"}
    config["components"] = config.interpolate()["components"]
    config["components"] |= {name: {"source": str(source)} for name in kept}
    config["paths"]["train"] = str(mixed)
    config["training"]["max_steps"] = config["training"]["eval_frequency"] = N_STEPS
    config["training"]["optimizer"]["learn_rate"] |= {
        "initial_rate": LEARNING_RATE,
        "total_steps": N_STEPS,
    }
    config.to_disk(run / "config.cfg")
    options = ["--output", run, "--code", Path(__file__).with_name("treebank.py")]
    subprocess.run(
        [sys.executable, "-m", "spacy", "train", run / "config.cfg", *options], check=True
    )


if __name__ == "__main__":
    typer.run(main)
