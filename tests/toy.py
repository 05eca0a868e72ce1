"""Small made-up data, and models small enough to train on it in a moment."""

import json
from itertools import product

import treewise

TINY = {
    "vector_width": 12,
    "hidden_width": 12,
    "mlp_width": 16,
    "hop_width": 4,
    "batch_size": 16,
    "min_batches": 1,
}


def toy_pairs():
    """The label needs both texts: either alone gets at most two rows in three right."""
    animals = ["dog", "cat", "horse", "goat", "fox", "owl", "mouse", "duck"]
    verbs = ["runs", "sleeps", "eats", "waits", "jumps"]
    rows = []
    for animal, verb in list(product(animals, verbs))[::2]:
        some, none = f"A {animal} {verb}.", f"No {animal} {verb}."
        fact = f"A small {animal} {verb} in the garden."
        rumour = f"A boy says that a {animal} {verb}."
        rows += [
            (fact, some, "entailment"),
            (rumour, some, "neutral"),
            (fact, none, "contradiction"),
            (rumour, f"Someone says a {animal} {verb}.", "entailment"),
            (rumour, none, "neutral"),
            (rumour, f"Nobody says a {animal} {verb}.", "contradiction"),
        ]
    return [{"premise": p, "hypothesis": h, "label": label} for p, h, label in rows]


def with_parses(rows):
    """Give each premise its parse."""
    shapes = {
        "small": "( ( ( {} ( {} {} ) ) ( {} ( {} ( {} {} ) ) ) ) . )",
        "boy": "( ( ( {} {} ) ( {} ( {} ( ( {} {} ) {} ) ) ) ) . )",
    }
    words = [row["premise"][:-1].split() for row in rows]
    parses = [shapes[each[1]].format(*each) for each in words]
    return [row | {"premise_parse": parse} for row, parse in zip(rows, parses, strict=True)]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def train_tiny(train, output, *, set=None, epochs=1, **options):
    settings = TINY | (set or {})
    return treewise.train(train, output=output, set=settings, epochs=epochs, **options)


def conllu_block(text, heads=None, **comments):
    """One sentence, by default with each word hanging from the one before."""
    words = text.split()
    heads = heads or range(len(words))
    lines = [f"# {key} = {value}" for key, value in comments.items()]
    for number, (word, head) in enumerate(zip(words, heads, strict=True), start=1):
        lines.append(f"{number}\t{word}\t_\tX\t_\t_\t{head}\t{'dep' if head else 'root'}\t_\t_")
    return "\n".join(lines) + "\n\n"
