"""Score models' trees, and trees from files, against the parses in a data file.

Models parse the references' own words. Rows labelled `-` are left out, and repeats count.
`f1_trimmed` is None if no reference has a bracket left.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from treewise.data.files import PathLike, display_name
from treewise.data.parses import read_bracket_lines
from treewise.data.row import located
from treewise.errors import InputError
from treewise.evaluation import brackets
from treewise.model.batching import in_chunks
from treewise.model.predictor import Predictor
from treewise.results import TreeAgreement, TreeReport, TreeScore
from treewise.syntax.constituency import Bracketing
from treewise.syntax.sentence import Sentence

Trees = Sequence[Bracketing]


def induced_trees(predictor: Predictor, references: Trees) -> Iterator[Bracketing]:
    """The model's latent tree over each reference's own words."""
    for chunk in in_chunks(references):
        sentences = [Sentence.of_words(tree.words) for tree in chunk]
        for (words, _), tree in zip(chunk, predictor.latent_trees(sentences), strict=True):
            yield Bracketing(words, frozenset(tree.spans[len(words) :]))


def trees_from_file(path: PathLike, references: Trees) -> Iterator[Bracketing]:
    lines, name = list(read_bracket_lines(path)), display_name(path)
    if len(lines) != len(references):
        raise InputError(f"{name} has {len(lines):,} trees for {len(references):,} sentences")
    for (number, tree), (words, _) in zip(lines, references, strict=True):
        with located(f"{name}, line {number}"):
            if len(tree.words) != len(words):
                counts = f"{len(tree.words)} words where the reference has {len(words)}"
                raise InputError(f"the tree has {counts}: {' '.join(words):.80}")
        yield Bracketing(words, tree.spans)


def score_trees(references: Trees, systems: Mapping[str, Trees]) -> TreeReport:
    baselines = {
        name: [Bracketing(tree.words, build(tree.words)) for tree in references]
        for name, build in brackets.BASELINES.items()
    }

    def f1(first: Trees, second: Trees) -> float:
        return brackets.mean_f1(*([tree.spans for tree in trees] for trees in (first, second)))

    def score(trees: Trees) -> TreeScore:
        return TreeScore(
            f1=f1(trees, references),
            f1_trimmed=brackets.trimmed_f1(trees, references),
            f1_left=f1(trees, baselines["left-branching"]),
            f1_right=f1(trees, baselines["right-branching"]),
            depth=brackets.mean_depth(trees),
        )

    scores = {name: score(trees) for name, trees in systems.items()}
    return TreeReport(
        sentences=len(references),
        f1=next(iter(scores.values())).f1,
        systems=scores,
        baselines={name: score(trees) for name, trees in baselines.items()},
        reference=score(references),
        agreement=[
            TreeAgreement(first=a, second=b, f1=f1(systems[a], systems[b]))
            for a, b in combinations(systems, 2)
        ],
    )
